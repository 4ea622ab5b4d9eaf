"""The compiled rules of trade: with the bank, between players, and by persuasion."""
