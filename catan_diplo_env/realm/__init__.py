"""Realm: the Almansur world, whose people, armies and officers are agents with minds as data."""
