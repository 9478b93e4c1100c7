"""The cells of a workbook as its reader sees them, for imports and for downloaded files."""
