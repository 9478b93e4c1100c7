"""Deciding whether two names, addresses or register numbers mean the same thing."""
