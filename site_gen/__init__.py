"""Builds a dictionary whose statements are recomputed: read, run, render, publish."""
