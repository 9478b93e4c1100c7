"""Importing the lossless JSON that `gx export` writes."""
