"""`wsd train` for spark-submit. It takes the same options."""

import sys

from wsd.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["train", *sys.argv[1:]]))
