"""Who owns a company: its holdings on a date, and the chains that they form."""
