"""The body of a report. Each section gives its blocks, and hands in its files."""
