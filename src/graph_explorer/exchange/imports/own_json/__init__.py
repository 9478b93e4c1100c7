"""Importing the lossless JSON that an export writes."""
