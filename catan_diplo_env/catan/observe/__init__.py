"""What a seat knows, in the forms that policies, bots and critics read."""
