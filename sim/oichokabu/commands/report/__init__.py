"""The house-edge report: every study of one rule set, as one document."""
