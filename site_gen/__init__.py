"""Builds a dictionary website whose statements are recomputed by Python demos.

A build has four steps, each in a package: `read`, `run`, `render` and `publish`. Start reading at
`pipeline.py`, which joins the first three, or at `cli/`. `audit`, `diff`, `verify`, `deploy`, `scaffold` and
`latex` hold the other commands. The remaining modules are shared helpers.
"""
