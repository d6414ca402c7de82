"""The `site-gen` command line.

Start reading at `main.py`, which parses the arguments and reports errors. `commands.py` has a function for
each command, and `report.py` formats the output of `run` and `translations`.
"""
