"""Turns a demo's raw output and event log into the parts of a `Result`.

Start reading at `transcript.py`. `scrub.py` removes the builder's paths, and `screen.py` applies terminal
control codes.
"""
