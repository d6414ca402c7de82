"""The third step of a build, which turns a dictionary and its demos' results into a site in memory.

Start at `site.py`, which maps each address to the function that makes its page or file. `pages/` makes
entries and indexes, `demo/` the pages of demos, `downloads/` scripts and notebooks, and `paper/` PDFs and
LaTeX. `prose/` renders the text of entries. The markup and the site's own words are in `templates/`.
"""
