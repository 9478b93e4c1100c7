"""Showing a saved page, and turning what a person points at into selectors."""
