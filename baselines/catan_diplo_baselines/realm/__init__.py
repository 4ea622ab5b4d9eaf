"""Realm's bots."""
