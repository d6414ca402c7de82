"""`site-gen deploy`: pushes a committed and verified site to the branch that GitHub Pages reads.

Start reading at `deploy.py`. `committed.py` compares the site with a build of HEAD, `branch.py` commits and
pushes it, `record.py` says which files on the branch are ours, and `jekyll.py` keeps a Jekyll site working.
"""
