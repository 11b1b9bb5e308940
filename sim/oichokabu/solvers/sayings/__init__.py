"""Sayings as a strategy: what they are worth, and the search for better ones."""
