"""Writing facts, and keeping the current values of nodes and links in step with them."""
