"""`site-gen init` and `site-gen new`: write files to start from, and replace none of the user's.

Start reading at `create.py`, which renders the templates in `files/`. `source.py` decides from where the
generated workflow installs site-gen.
"""
