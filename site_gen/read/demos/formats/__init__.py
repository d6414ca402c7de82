"""One small reader for each way of writing a demo.

`ipynb` and `magics` turn what is not Python into Python. The others each find their own kind of marker in a
`Listing`. `divide` chooses among them, and `blocks` cuts the script at the markers.
"""
