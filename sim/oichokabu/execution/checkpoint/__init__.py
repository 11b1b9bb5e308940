"""Checkpoints: the file, which run it is of, and the solved policies that it holds."""
