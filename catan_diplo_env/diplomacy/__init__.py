"""The rules of Diplomacy, on the standard map."""
