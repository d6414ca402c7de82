"""`site-gen audit`: mutation testing that shows for each check whether it can fail.

A mutant is a demo's script with one small change. `site_gen/analysis/` finds a check's condition and what it
depends on, `mutations.py` lists the possible changes, and `search.py` chooses which to run. `probes.py` and
`observer.py` detect failures that come only from NaN, infinite or empty values, and `verdicts.py` formats the
report. Start reading at `audit.py`.
"""
