"""The PDF library crashes when two threads enter it."""

import threading

PDFIUM_LOCK = threading.RLock()  # reading a PDF can include reading one that is attached to it
