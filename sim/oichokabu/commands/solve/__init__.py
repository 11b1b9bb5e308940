"""`solve`."""
