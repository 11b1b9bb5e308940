"""The Monte Carlo engine: random decks, the compiled round, and tallies."""

# Goes up whenever a seed would give other decks or coins.
STREAM_VERSION = 1
