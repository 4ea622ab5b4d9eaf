"""Playing a contest's games: on threads, in processes or on a cluster."""
