"""`solve` for a whole table."""
