"""Importing spreadsheets and delimited text."""
