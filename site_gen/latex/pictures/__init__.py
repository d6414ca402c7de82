"""Pictures and images into the files of `entries/figures/`."""
