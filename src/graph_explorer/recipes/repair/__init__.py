"""Finding the values that a type used to read in the pages of a redesigned site, and proposing selectors for them."""
