"""The exact engine: enumeration without replacement, best responses and equilibria."""
