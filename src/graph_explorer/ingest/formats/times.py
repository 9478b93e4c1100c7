"""The times that files state about themselves."""

from datetime import datetime


def iso_time(text: str | None) -> str | None:
    """Takes any spelling of ISO 8601. None for a wrong time, and for the zero that programs write for "never"."""
    text = (text or "").strip()
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        return None
    if time.year <= 1970:
        return None
    return time.date().isoformat() if len(text) <= 10 else time.isoformat(timespec="seconds")
