"""The pages of entries, the indexes, the feeds and the search index.

Start at `terms.py`, which has the objects that templates are given, and then read `entries.py`.
"""
