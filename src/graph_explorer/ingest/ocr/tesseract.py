"""Finding the program Tesseract, and running it on one image."""

import io
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from graph_explorer.home.components.installing import Component
from graph_explorer.ingest.ocr.hocr import Recognition, parse_hocr
from graph_explorer.ingest.ocr.options import OcrOptions
from graph_explorer.messages import message

if TYPE_CHECKING:
    from PIL.Image import Image

TESSERACT = Component("tesseract", message("component.tesseract"), ("tesseract >=5,<6",))
_TIMEOUT_S = 300
# Installers on these systems leave the program off the PATH of an app that is started from an icon.
_USUAL_FOLDERS = {"win32": [r"C:\Program Files\Tesseract-OCR"], "darwin": ["/opt/homebrew/bin", "/usr/local/bin"]}


class TesseractError(Exception):
    """The program failed on one image."""


@dataclass(frozen=True)
class Tesseract:
    program: str
    data_folder: Path | None = None  # None where the program knows its own

    @property
    def languages(self) -> frozenset[str]:
        return _languages(self)

    def read(self, image: "Image", languages: tuple[str, ...], *, sparse: bool = False) -> Recognition:
        """`sparse` looks for scattered words, such as signs in a photo, and not for columns and paragraphs."""
        layout = "11" if sparse else "3"
        output = self.run(
            "-", "-", "-l", "+".join(languages), "--psm", layout, "-c", "tessedit_create_hocr=1", image=image
        )
        return parse_hocr(output, languages[0])

    def orientation_and_script(self, image: "Image") -> tuple[int, str] | None:
        """The clockwise turn that sets the text upright, and its alphabet. None when there is too little text."""
        try:
            output = self.run("-", "-", "--psm", "0", image=image).decode(errors="replace")
        except TesseractError:
            return None
        found = re.search(r"(?s)Rotate: (\d+).*?Script: (\w+)", output)
        return (int(found[1]), found[2]) if found else None

    def run(self, *arguments: str, image: "Image | None" = None) -> bytes:
        """The program gets plain pixels, never the user's file, which it could take for a list of addresses."""
        pixels = io.BytesIO()
        if image:
            image.save(pixels, "PPM")
        environment = os.environ | {"OMP_THREAD_LIMIT": "1"}  # several pages at once use the cores better
        if self.data_folder:
            environment["TESSDATA_PREFIX"] = "."  # on Windows it cannot open a path with letters outside ASCII
        try:
            done = subprocess.run(
                [self.program, *arguments],
                input=pixels.getvalue(),
                capture_output=True,
                env=environment,
                cwd=self.data_folder,
                timeout=_TIMEOUT_S,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except subprocess.TimeoutExpired as error:
            raise TesseractError(message("ocr.too_slow", seconds=_TIMEOUT_S)) from error
        except OSError as error:
            raise TesseractError(str(error)) from error
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip().splitlines()
            raise TesseractError(said[-1].rstrip(".") if said else f"exit code {done.returncode}")
        return done.stdout


def find_tesseract(options: OcrOptions) -> Tesseract | None:
    """The app's own copy, which has every language, or else the system's if that has the languages asked for."""
    places = os.pathsep.join([*os.get_exec_path(), *_USUAL_FOLDERS.get(sys.platform, [])])
    of_system = shutil.which("tesseract", path=places)
    candidates = [own_tesseract(options.home), Tesseract(of_system) if of_system else None]
    return next((each for each in candidates if each and each.languages.issuperset(options.needed_languages)), None)


def own_tesseract(home: Path) -> Tesseract | None:
    if not TESSERACT.is_installed(home):
        return None
    folder = TESSERACT.folder(home)
    roots = (folder, folder / "Library")  # the second is conda's layout on Windows
    program = shutil.which("tesseract", path=os.pathsep.join(str(root / "bin") for root in roots))
    data = (root / place for root in roots for place in ("share/tessdata", "bin/tessdata"))
    return (
        Tesseract(program, next((each for each in data if any(each.glob("*.traineddata"))), None)) if program else None
    )


@cache
def _languages(tesseract: Tesseract) -> frozenset[str]:
    try:
        return frozenset(tesseract.run("--list-langs").decode(errors="replace").splitlines()[1:])
    except TesseractError:
        return frozenset()
