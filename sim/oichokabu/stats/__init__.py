"""Estimates from tallies, their errors, and what they allow one to say."""
