"""A picture of each source: its screenshot, its first page, or a drawing of the stored visit."""

from collections.abc import Callable
from io import BytesIO

from PIL import Image, ImageChops

from graph_explorer.exchange.report.data import ReportData
from graph_explorer.exchange.report.document import Line, Paragraph, Screenshot, Span
from graph_explorer.exchange.snapshots import SnapshotRenderer
from graph_explorer.ingest.files import PDFIUM_LOCK
from graph_explorer.messages import joined, message
from graph_explorer.model.captures import Capture, Visit
from graph_explorer.model.errors import GxError

_SHOWN_HEIGHT = 920
_WIDTH = 1100
_FAILURES_TO_GIVE_UP = 3

Picture = tuple[Image.Image | None, list[str]]  # with the codes of its caption, which say why if there is none


class Screenshots:
    def __init__(self, data: ReportData, renderer: SnapshotRenderer, most: int, notify: Callable[[str], None]) -> None:
        self._outgoing, self._say, self._renderer, self._notify = data.outgoing, data.say, renderer, notify
        self._most, self._wanted, self._drawn = most, 0, 0
        self._failures: list[str] = []

    @property
    def warnings(self) -> list[str]:
        warnings: list[str] = [joined(message("report.page_not_drawn"), each) for each in dict.fromkeys(self._failures)]
        if self._wanted > self._most:
            warnings.append(message("report.picture_limit", limit=self._most, count=self._wanted - self._most))
        return warnings

    def of(self, visit: Visit, pages: set[int], title: Line) -> Screenshot | Paragraph | None:
        """A PDF shows the first of the `pages` that are cited."""
        screenshot, file = visit.capture("screenshot"), visit.capture("file")
        is_viewable = file and file.media_type.startswith(("image/", "application/pdf"))
        if not (screenshot or visit.capture("dom") or is_viewable):
            return None
        self._wanted += 1
        if self._wanted > self._most:
            return None
        page = min(pages, default=1)
        try:
            if screenshot and (taken := self._outgoing.read(screenshot.sha256)):
                picture: Picture = Image.open(BytesIO(taken)), ["shot_taken"]
            else:
                picture = self._of_file(file, page) if file else self._of_page(visit, is_masked=screenshot is not None)
            image, codes = picture
            codes += ["shot_top"] if image and image.height > _SHOWN_HEIGHT else []
            jpeg = image and _top_of(image)
        except (OSError, RuntimeError, ValueError, Image.DecompressionBombError):
            jpeg, codes = None, ["shot_unreadable"]
        caption = [*title, Span(" " + " ".join(self._say(code, page=page) for code in codes))]
        return Screenshot(*jpeg, caption) if jpeg else Paragraph(caption, "lead")

    def _of_file(self, file: Capture, number: int) -> Picture:
        data = self._outgoing.read(file.sha256)
        if data is None:
            return None, ["shot_masked"]
        if file.media_type != "application/pdf":
            image: Image.Image = Image.open(BytesIO(data), formats=("PNG", "JPEG", "GIF", "WEBP"))
            image.thumbnail((_WIDTH, _SHOWN_HEIGHT))
            return image, ["shot_image"]
        import pypdfium2

        with PDFIUM_LOCK, pypdfium2.PdfDocument(data) as document:
            page = document[number - 1]
            scale = min(_WIDTH / page.get_width(), (_SHOWN_HEIGHT - 1) / page.get_height())
            return page.render(scale=scale).to_pil().copy(), ["shot_page"]

    def _of_page(self, visit: Visit, *, is_masked: bool) -> Picture:
        try:
            if len(self._failures) < _FAILURES_TO_GIVE_UP and (
                drawn := self._renderer.draw(visit, self._outgoing, _SHOWN_HEIGHT + 1)
            ):
                self._drawn += 1
                if self._drawn % 25 == 0:
                    self._notify(message("report.progress", count=self._drawn))
                codes = ["shot_redrawn" if is_masked else "shot_drawn", *["shot_unstyled"] * (not visit.rendered)]
                return Image.open(BytesIO(drawn)), codes
        except GxError as error:
            self._failures.append(str(error))
        return None, ["shot_failed"]


def _top_of(image: Image.Image) -> tuple[bytes, tuple[int, int]]:
    """Returns a JPEG and its size, without the empty space below the content."""
    top = image.crop((0, 0, image.width, min(image.height, _SHOWN_HEIGHT))).convert("RGB")
    blank = Image.new("RGB", top.size, top.getpixel((top.width - 1, top.height - 1)))
    if content := ImageChops.difference(top, blank).getbbox():
        top = top.crop((0, 0, top.width, min(top.height, max(content[3] + 24, top.width // 8))))
    top.thumbnail((_WIDTH, _WIDTH), Image.Resampling.LANCZOS)
    file = BytesIO()
    top.save(file, "JPEG", quality=80)
    return file.getvalue(), top.size
