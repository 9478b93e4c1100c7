"""Optical character recognition (OCR): reading the text of scans and photos, on this computer."""
