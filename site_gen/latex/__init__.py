"""LaTeX glossaries into entry files. A build never imports this."""
