"""Masked copies of evidence and values, for what leaves the project. The project's own evidence is only read."""

from graph_explorer.exchange.redaction.choosing import login_warnings, redaction_for
from graph_explorer.exchange.redaction.copies import MaskedFile, Redaction

__all__ = ["MaskedFile", "Redaction", "login_warnings", "redaction_for"]
