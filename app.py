"""Opens the app; the same as `passerby serve`."""

import sys

from core.cli import main

if __name__ == "__main__":
    sys.exit(main(["serve", *sys.argv[1:]]))
