"""Policies' names turned into lookup tables, and the exact value of a seating."""
