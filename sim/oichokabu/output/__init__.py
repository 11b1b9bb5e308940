"""Words, numbers, files and figures, made from plain tables."""
