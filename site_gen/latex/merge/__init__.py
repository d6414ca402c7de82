"""Writes imported entries into a dictionary without losing the edits that people have made there.

Start with `destination.py`. The three-way merge is in `items.py`. `writer.py` writes the files and keeps the
import record, which holds the hashes of what the last import wrote.
"""
