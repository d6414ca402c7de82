import sys

from site_gen.cli.main import main

sys.exit(main())
