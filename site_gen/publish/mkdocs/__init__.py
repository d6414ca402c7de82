"""Has MkDocs build the pages of docs/ and a few frames: themed pages with placeholders for our content.

Start reading at `frames.py`, which fills the frames, and `plugin.py`, which has MkDocs build them.
`config.py` runs MkDocs for our commands, `options.py` reads mkdocs.yml, `plan.py` decides which frames
are needed, `sources.py` lists what a site is made from, and `not_found.py` adapts a docs/404.md.
"""
