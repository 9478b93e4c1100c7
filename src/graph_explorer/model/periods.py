"""Moved to `resolution.periods`."""

from graph_explorer.resolution.periods import period_of

__all__ = ["period_of"]
