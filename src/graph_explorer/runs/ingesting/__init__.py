"""Runs that read local files: keeping their bytes, reading them in a pool, and writing them as documents."""
