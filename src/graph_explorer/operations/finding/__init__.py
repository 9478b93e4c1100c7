"""Searching the project, and opening what a search found."""
