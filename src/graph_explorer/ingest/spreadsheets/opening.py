"""Opening a workbook of any format."""

import io
import shutil
import zipfile
from typing import BinaryIO

from python_calamine import CalamineError, CalamineWorkbook


def open_workbook(file: BinaryIO) -> CalamineWorkbook:
    """Calamine refuses a ZIP file whose two lists of entries differ even in a time, so such a file is repacked."""
    try:
        return CalamineWorkbook.from_filelike(file)
    except CalamineError:
        if not zipfile.is_zipfile(file):
            raise
    with zipfile.ZipFile(file) as original, zipfile.ZipFile(repacked := io.BytesIO(), "w") as copy:
        for name in dict.fromkeys(original.namelist()):
            with original.open(name) as part, copy.open(name, "w") as target:
                shutil.copyfileobj(part, target)
    repacked.seek(0)
    return CalamineWorkbook.from_filelike(repacked)
