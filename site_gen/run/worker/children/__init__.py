"""This folder is on the PYTHONPATH of a demo's children, so it holds nothing else that they could import."""
