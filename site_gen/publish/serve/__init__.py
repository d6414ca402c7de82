"""The live preview of `site-gen serve`.

Start reading at `session.py`, which refreshes the site whenever `watcher.py` reports a change, and hands it
to the HTTP server in `server.py`.
"""
