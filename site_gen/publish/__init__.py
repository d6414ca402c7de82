"""Step 4: MkDocs puts the pages into its theme and writes the site. Only this package knows MkDocs."""
