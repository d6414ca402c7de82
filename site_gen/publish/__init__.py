"""Step 4 of a build: put the site's pages into the theme, and write or serve them.

Start reading at `build.py`, which skips a build if the last one's `stamp.py` is still valid, and otherwise
calls `rebuild.py`. `mkdocs/` has all the code that imports MkDocs, `frame/` has our theme templates, and
`serve/` is the live preview. `provenance.py` finds out whether a site's sources are committed.
"""
