"""Reads demos without running them.

Start at `demo`, which combines a script with its options and inputs. `script` parses the file, with the help
of `formats` (its blocks), `docstring`, `header` (its packages) and `parameters` (its sliders and menus).
"""
