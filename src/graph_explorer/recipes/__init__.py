"""The language of types.yaml: loading it, applying it to pages, teaching by pointing, and the starter types."""
