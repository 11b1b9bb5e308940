"""Rounds that someone played and wrote down: read, checked against the rules, and laid out."""
