"""Catan as a person sees it: pictures, text, prompts and error messages."""
