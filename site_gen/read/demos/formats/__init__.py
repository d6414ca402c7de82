"""One small reader for each way of writing a demo.

`ipynb` and `magics` turn what is not Python into Python. The other readers each find their own kind of marker
in `SourceLines`. Start at `divide`, which chooses among them. `blocks` cuts the script at the markers,
and `hidden` takes out the Markdown that readers are not meant to see.
"""
