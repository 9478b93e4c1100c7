"""The parsers that a crawl needs: its scope, robots.txt, sitemaps and the shapes of addresses."""
