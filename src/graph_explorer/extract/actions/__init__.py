"""Recognising links that act when they are opened, such as those that log out, delete or vote."""
