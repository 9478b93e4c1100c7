"""Helpers for enrichers that ask a JSON service."""
