"""Tells a reviewer, in Markdown, what the working tree changes on the site since a commit."""
