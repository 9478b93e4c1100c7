"""The grammar of types.yaml: from its text to plain data, with the line of every mistake."""
