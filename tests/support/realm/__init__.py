"""Realm's small worlds, random minds and soak."""
