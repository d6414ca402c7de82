"""A program that exits with 0 if repeating a dictionary's imports would change nothing. A build runs it."""

import sys
from pathlib import Path

from site_gen.latex.importer import would_change
from site_gen.problems import SiteGenError

if __name__ == "__main__":
    try:
        sys.exit(would_change(Path(sys.argv[1])))
    except (SiteGenError, OSError):
        sys.exit(1)  # The build then asks for `import-latex`, which reports the error.
