"""Running the names model, which recognises people, organisations and places in a text."""
