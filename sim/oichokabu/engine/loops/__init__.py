"""What plays the round over and over: on uniform or carried decks, in matches, for bankrolls."""
