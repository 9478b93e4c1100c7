"""One reader for each format. A reader takes a `SourceFile`, and adds what it finds to a `FileContent`."""
