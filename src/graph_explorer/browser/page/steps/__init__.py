"""What a visit does on a page: answering its cookie banner, scrolling and clicking."""
