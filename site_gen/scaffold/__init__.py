"""`site-gen init` and `site-gen new`: files to start from. None of the user's is replaced."""
