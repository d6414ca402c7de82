"""LaTeX glossaries into entry files. This is an optional extra, which a build never imports."""
