"""Two teams of soldiers fight over a line on an open field."""
