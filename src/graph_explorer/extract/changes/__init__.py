"""Telling a change of content from the noise that a page makes by itself."""
