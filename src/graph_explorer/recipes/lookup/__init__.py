"""Looking a node up on a site: what to ask, what the answer says, and whether its entry is that node."""
