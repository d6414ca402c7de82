<?xml version="1.0" encoding="UTF-8"?>
{# An id has to be an absolute address that never changes, which a site with no address also needs. #}
{% set base = site.url or "urn:site-gen:" ~ site.name | urlencode ~ ":" ~ language.folder %}
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{{ language.tag }}">
<id>{{ base }}</id>
<title>{{ site.name }}</title>
<author><name>{{ site.author or site.name }}</name></author>
<link rel="self" href="{{ at.FEED | url(site.url) }}"/>
<link href="{{ at.HOME | url(site.url) }}"/>
<updated>{{ changes[0][0].isoformat() }}</updated>
{% for time, term in changes %}
<entry>
<id>{{ at.entry(term.key) | url(base) }}</id>
<title>{{ term.name.plain }}</title>
<link href="{{ at.entry(term.key) | url(site.url) }}"/>
<updated>{{ time.isoformat() }}</updated>
<summary>{{ term.summary.plain }}</summary>
</entry>
{% endfor %}
</feed>
