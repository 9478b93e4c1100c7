"""Reading sanctions lists and other watchlists."""
