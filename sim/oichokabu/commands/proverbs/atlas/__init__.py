"""The atlas: every proverb at every table of a grid, and what each needs to be true."""
