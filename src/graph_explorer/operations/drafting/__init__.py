"""The draft of the report: picking findings, ordering them and writing between them."""
