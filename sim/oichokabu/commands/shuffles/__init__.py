"""`shuffles`."""
