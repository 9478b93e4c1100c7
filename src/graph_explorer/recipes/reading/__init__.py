"""Applying a recipe to captured pages: from bytes to values, and from values to claims."""
