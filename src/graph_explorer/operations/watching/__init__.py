"""Watches: repeating a run, and telling the person what changed."""
