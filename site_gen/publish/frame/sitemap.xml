<?xml version="1.0" encoding="UTF-8"?>
{#- Without dates: the day of the build says nothing of a page, and would make equal builds differ. #}
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{%- for file in pages if file.page.canonical_url %}
<url><loc>{{ file.page.canonical_url | e }}</loc></url>
{%- endfor %}
</urlset>
