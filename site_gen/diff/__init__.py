"""`site-gen diff`: tells a reviewer, in Markdown, what the working tree changes since a commit.

Start reading at `diff.py`, which makes a `Site` of each version. `checks.py`, `demos.py`, `entries.py` and
`built_files.py` yield the items of the report, and `markdown.py` escapes their text.
"""
