"""The entry point of `python -m site_gen`."""

import sys

from site_gen.cli.main import main

sys.exit(main())
