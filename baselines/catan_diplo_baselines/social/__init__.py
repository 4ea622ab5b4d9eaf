"""Social modifiers. They know no game: they read events and outlooks, and reweigh candidates.

Name a new one under `catan_diplo.modifiers` in pyproject.toml, and install the package again.
"""
