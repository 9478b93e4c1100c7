"""Telling the main text of a page from what surrounds it."""
