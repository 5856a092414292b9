import sys

from wsd.cli.main import main

sys.exit(main())
