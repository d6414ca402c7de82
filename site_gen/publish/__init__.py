"""Step 4: MkDocs themes a few frames, which take the site's pages. Only this package knows MkDocs."""
