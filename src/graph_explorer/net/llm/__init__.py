"""Choosing a language model, and connecting to its provider."""
