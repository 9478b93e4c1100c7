"""Finding, installing and starting Chromium."""
