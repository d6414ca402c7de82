"""`site-gen init` and `site-gen new`: files to start from. No file that exists is replaced."""
