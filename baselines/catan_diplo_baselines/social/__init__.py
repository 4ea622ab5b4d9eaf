"""Social modifiers. They know no game: they read events and outlooks, and reweigh candidates."""
