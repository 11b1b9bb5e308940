"""The versions that it takes to get the same figures again."""

# Goes up whenever a seed would give other decks or coins.
STREAM_VERSION = 1
