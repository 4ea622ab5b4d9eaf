"""The compiled rules of the board. `turn` says who acts and what is legal, and calls the rest."""
