"""The Monte Carlo engine: random decks, the compiled round, and tallies."""
