"""Step 1: the files of a dictionary become a checked `Dictionary`. Nothing is run."""
