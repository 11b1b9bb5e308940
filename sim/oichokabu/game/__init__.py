"""The game in plain Python: cards, rules, hands and the readable round."""
