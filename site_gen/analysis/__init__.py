"""Static analysis of a demo's script. Nothing here runs the script.

Start reading at `conditions.py`, which finds the condition of a check. It uses `marks.py` (what chooses
between `[ok]` and `[FAIL]`), `guards.py` (assertions before a check), `inliner.py` (what names stand for),
and `constants.py` with `sameness.py` (whether the outcome is fixed). `flow.py` finds the code that a
condition depends on, and `restatements.py` the code that it merely repeats. `assignments.py` finds the
statement behind a quoted value. All build on `code.py` (the syntax tree) and `variables.py` (where names are
assigned).
"""
