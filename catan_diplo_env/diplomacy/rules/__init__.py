"""The compiled rules. `turn` says who acts and what is legal, and calls the rest."""
