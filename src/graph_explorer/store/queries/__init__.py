"""Read-only queries of the graph, its sources and its history."""
