"""Taking a page's DOM, responses and screenshots from the browser."""
