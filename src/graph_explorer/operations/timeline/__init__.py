"""The dated facts, links, posts and mail of a project."""
