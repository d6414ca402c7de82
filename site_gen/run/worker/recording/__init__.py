"""Records what a running demo displays, writes, assigns and raises, block by block.

Start reading at `recorder.py`. `displays.py` implements Jupyter's `display`, `figures.py` and `animations.py`
patch Matplotlib, `pictures.py` draws, `values.py` reads variables, and `errors.py` logs exceptions.
"""
