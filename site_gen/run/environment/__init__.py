"""The environment that a demo runs in, and the hashes that show when it has changed.

Start reading at `interpreter.py`, which describes a Python installation. `virtualenvs.py` creates one for a
script with a header, `packages.py` pins its packages, and `programs.py` hashes the programs on PATH.
"""
