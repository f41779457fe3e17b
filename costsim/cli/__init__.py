"""Thin commands over the Python API. Each imports what it needs when it runs, so that `--help` is quick."""

import sys

try:
    from costsim.cli.group import main as main
except KeyboardInterrupt:  # before `ending` can take it
    print("Interrupted.", file=sys.stderr)
    sys.exit(130)
