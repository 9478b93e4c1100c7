"""Finding the names and identifiers of known entities in a text, in one pass however many there are."""
