"""Choosing the pages of a crawl. Each page is a task, so a crawl is paced and resumed like any run."""
