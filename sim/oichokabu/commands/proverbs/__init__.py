"""Proverbs on trial: the catalogue, the evidence, and the verdicts."""
