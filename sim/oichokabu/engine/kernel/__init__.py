"""The compiled round. It knows no generator and no tally."""
