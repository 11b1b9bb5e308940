"""Sayings: a situation and an action each. A file of them is a policy."""
