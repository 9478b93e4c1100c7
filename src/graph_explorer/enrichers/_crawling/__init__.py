"""The work of crawl_site."""
