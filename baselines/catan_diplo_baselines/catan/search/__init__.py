"""`search`: plays out its turn in guesses at the hidden cards, and values where each line ends."""
