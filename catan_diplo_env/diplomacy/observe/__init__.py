"""What a power knows, in the forms that policies and bots read."""
