"""`wsd audit` for spark-submit. It takes the same options."""

import sys

from wsd.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["audit", *sys.argv[1:]]))
