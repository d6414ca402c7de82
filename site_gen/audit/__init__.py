"""Shows for each check whether it can fail, by running its demo with small changes."""
