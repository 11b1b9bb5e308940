"""Draw policies, bet rules and seats, turned into lookup tables."""
