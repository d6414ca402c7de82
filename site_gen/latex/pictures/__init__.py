"""Makes the files in `figures/`, by drawing LaTeX pictures as SVG and by copying included images.

Start with `builder.py`. `jobs.py` makes one figure, and `engine.py` runs TeX.
"""
