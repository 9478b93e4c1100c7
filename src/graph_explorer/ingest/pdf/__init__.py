"""The text of a PDF as a reader sees it, which is more than the characters that it draws."""
