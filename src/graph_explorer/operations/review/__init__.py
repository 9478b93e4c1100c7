"""Comparing names, finding duplicates, and deciding on candidates."""
