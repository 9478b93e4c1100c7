"""OCR pages a minute on one core, from the CPU time of reading scans of full A4 pages at 300 dots an inch."""

import os
import random
import tempfile
import textwrap
from pathlib import Path

from justext import get_stoplist
from rapidfuzz.distance import Levenshtein

from graph_explorer.home.folder import Home
from graph_explorer.ingest.ocr.first_need import read_with_ocr
from graph_explorer.ingest.ocr.options import OcrOptions
from graph_explorer.ingest.ocr.tesseract import find_tesseract
from graph_explorer.ingest.reading import read_source
from graph_explorer.ingest.source import ReadOptions, SourceFile
from tests.support.scans import pdf, scan_of, scanned

A4 = (595, 842)
PAGES = 3
WORDS = 380
CASES = {"English": ("English", 0), "Spanish": ("Spanish", 0), "English, upside down": ("English", 180)}


def main() -> None:
    options, chance = OcrOptions(Home().path), random.Random(1)
    for name, (language, turn) in CASES.items():
        vocabulary = sorted(word for word in get_stoplist(language) if word.isalpha())
        texts = [textwrap.fill(" ".join(chance.choices(vocabulary, k=WORDS)), 80) for _ in range(PAGES)]
        images = (scan_of(text, A4, 300, left=60, top=780).rotate(turn) for text in texts)
        with tempfile.TemporaryDirectory() as folder:
            (file := Path(folder, "scan.pdf")).write_bytes(pdf(*(scanned(image, size=A4) for image in images)))
            source, spent = SourceFile(file, options=ReadOptions(ocr=options)), []

            def read(source=source, spent=spent):
                before = sum(os.times()[:4])
                content = read_source(source)
                spent.append(sum(os.times()[:4]) - before)
                return content

            content = read_with_ocr(read, options, print)
        if content.problem:
            raise SystemExit(content.problem.message)
        right = Levenshtein.normalized_similarity(content.text.split(), " ".join(texts).split())
        print(f"  {name:24}{60 * PAGES / spent[-1]:5.1f} pages a minute; {right:.1%} of words right")
    print(find_tesseract(options).run("--version").decode().splitlines()[0])


if __name__ == "__main__":
    main()
