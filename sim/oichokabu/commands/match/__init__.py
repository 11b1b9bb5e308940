"""`match`."""
