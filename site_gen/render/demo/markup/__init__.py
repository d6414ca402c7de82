"""Markup that was written for other tools: reStructuredText, a notebook's Markdown, and HTML.

`rst` and `markdown` give plain HTML, in which a formula is TeX inside `<span class="math">`.
All of it goes through `safe` before it reaches a page.
"""
