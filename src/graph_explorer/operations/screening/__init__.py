"""Loading watchlists, and screening nodes against them."""
