"""Draws, bets and stakes, each as a lookup table or a live function; and chart files."""
