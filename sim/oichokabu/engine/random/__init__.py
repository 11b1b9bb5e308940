"""Random streams, and the decks, coins and hand shuffles that are made from them."""
