"""Reading a pasted list of leads."""
