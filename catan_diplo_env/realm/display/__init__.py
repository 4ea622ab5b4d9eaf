"""Realm as a person sees it: pictures, text and prompts."""
