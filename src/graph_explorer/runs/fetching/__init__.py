"""Fetching pages for a run. Every request passes through the chain of middlewares that fetcher.py lists."""
