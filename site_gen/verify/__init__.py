"""`site-gen verify`: tests that each downloadable script and notebook gives what its page shows.

Start reading at `verify.py`. `mirror.py` serves the built site locally, `replay.py` runs a download, and
`compare.py` compares that run with the page, with the help of `printed.py` and `pictures.py`.
"""
