"""`python -m costsim`."""

from costsim.cli import main

main(prog_name="costsim")
