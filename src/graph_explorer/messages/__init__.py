"""Errors, warnings and outcomes as data: a stable code, its parameters and an optional action.

`message("run.unknown", run="r3")` is a string, worded in English for the command line. It keeps its code, so that
another front end can word it for its own reader with `worded`. The texts are in the `catalogue` folder.
"""

from graph_explorer.messages.coded import Audience, Message, joined, message, rewritten, worded

__all__ = ["Audience", "Message", "joined", "message", "rewritten", "worded"]
