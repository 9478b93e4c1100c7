"""Browser sessions that a person or a script drives: logins, challenges, capture by hand and `open_session`."""
