"""`python -m oichokabu`."""

from oichokabu.cli.app import main

main()
