"""A profile's cookies and storage in a live browser."""
