"""Deciding when a page has finished loading, and whether all of it arrived."""
