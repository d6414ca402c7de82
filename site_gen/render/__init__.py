"""Step 3: a dictionary and its results become pages and files, in memory."""
