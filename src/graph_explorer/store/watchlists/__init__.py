"""The watchlists in the app folder. Each is one SQLite file, beside the files that it was read from."""
