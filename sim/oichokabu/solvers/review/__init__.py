"""What a record shows: the prices of choices, a dealer's habits, and the fairness of the cards."""
