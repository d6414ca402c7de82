"""`site-gen deploy`: a site that is committed and verified goes onto the branch that GitHub Pages reads."""
