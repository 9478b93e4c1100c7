"""What the search enrichers share."""
