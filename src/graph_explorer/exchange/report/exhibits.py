"""Each source as it is shown: address, time, hashes and a picture."""

from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from urllib.parse import unquote

from PIL import Image, ImageChops

from graph_explorer.exchange.outgoing import Outgoing
from graph_explorer.exchange.report.citations import ReportSource
from graph_explorer.exchange.report.wording import moment
from graph_explorer.exchange.snapshots import SnapshotRenderer
from graph_explorer.extract.documents import parse_html
from graph_explorer.ingest.files import PDFIUM_LOCK
from graph_explorer.messages import joined, message
from graph_explorer.model.captures import Capture, Visit
from graph_explorer.model.errors import GxError

_KINDS = {
    "dom": "Page as rendered",
    "response": "Bytes as served",
    "text": "Main text",
    "file": "File",
    "network": "Network log",
    "screenshot": "Screenshot",
}
_SHOWN_HEIGHT = 920
_WIDTH = 1100
_FAILURES_TO_GIVE_UP = 3


@dataclass(frozen=True)
class Hash:
    name: str
    original: str
    exported: str | None


@dataclass(frozen=True)
class Picture:
    address: str = ""  # a data: address; empty when there is none, and `caption` says why
    caption: str = ""
    is_drawn: bool = False
    size: tuple[int, int] = (0, 0)


@dataclass(frozen=True)
class Exhibit:
    number: int
    title: str
    url: str
    final_url: str
    time: str
    remarks: list[str]
    hashes: list[Hash]
    picture: Picture


class Exhibitor:
    def __init__(
        self, outgoing: Outgoing, renderer: SnapshotRenderer, max_pictures: int, notify: Callable[[str], None]
    ) -> None:
        self._outgoing, self._renderer, self._notify = outgoing, renderer, notify
        self._max_pictures, self._pictures, self._passed_over, self._drawn = max_pictures, 0, 0, 0
        self._failures: list[str] = []
        self._damaged: set[str] = set()

    @property
    def warnings(self) -> list[str]:
        warnings: list[str] = [joined(message("report.page_not_drawn"), each) for each in dict.fromkeys(self._failures)]
        if self._passed_over:
            warnings.append(message("report.picture_limit", limit=self._max_pictures, count=self._passed_over))
        if self._damaged:
            warnings.append(message("report.damaged_evidence", count=len(self._damaged)))
        return warnings

    def exhibit(self, source: ReportSource) -> Exhibit:
        visit, text = source.visit, self._outgoing.text
        if visit is None:
            remarks = ["No stored evidence supports this."]
            return Exhibit(source.number, source.title, "", "", f"{source.time} (UTC)", remarks, [], Picture())
        main = visit.capture("dom", "file", "response")
        listed = list(dict.fromkeys(filter(None, [main, *source.cited, visit.capture("screenshot")])))
        problems = {each: problem for each in listed if (problem := self._outgoing.evidence.problem_with(each.sha256))}
        self._damaged.update(each.sha256 for each in problems)
        remarks = [f"Warning: the stored {each.kind} file is {problem}." for each, problem in problems.items()]
        return Exhibit(
            number=source.number,
            title="Imported file" if source.is_import else "" if problems else self._title(visit),
            url=text(unquote(visit.url.removeprefix("file:")) if source.is_import else visit.url),
            final_url=text(visit.final_url) if visit.final_url != visit.url else "",
            time=moment(visit.captured_at),
            remarks=remarks + self._remarks(visit),
            hashes=[self._hash(each, visit) for each in listed],
            picture=Picture() if problems or source.is_import else self._picture(visit),
        )

    def _title(self, visit: Visit) -> str:
        page = visit.capture("dom")
        dom = self._outgoing.read(page.sha256) if page else None
        title = parse_html(dom).findtext(".//title") if dom else self._outgoing.value(visit.filename)
        return " ".join((title or "").split())

    def _remarks(self, visit: Visit) -> list[str]:
        remarks = ["Captured while logged in."] * visit.logged_in
        remarks += [f"The site answered with status {visit.status}."] * (visit.status not in (None, 200))
        return remarks + ["The page was not read to its end."] * bool(visit.cut_short)

    def _hash(self, capture: Capture, visit: Visit) -> Hash:
        is_as_served = capture.kind == "dom" and not visit.rendered and visit.status is not None
        return Hash(
            "Page" if is_as_served else _KINDS[capture.kind], capture.sha256, self._outgoing.hash_of(capture.sha256)
        )

    def _picture(self, visit: Visit) -> Picture:
        screenshot, file = visit.capture("screenshot"), visit.capture("file")
        if not (
            screenshot or visit.capture("dom") or (file and file.media_type.startswith(("image/", "application/pdf")))
        ):
            return Picture()
        if self._pictures >= self._max_pictures:
            self._passed_over += 1
            return Picture(caption=f"No picture: this report has room for {self._max_pictures:,}.")
        self._pictures += 1
        try:
            if screenshot and (taken := self._outgoing.read(screenshot.sha256)):
                return _shown(Image.open(BytesIO(taken)), "Screenshot taken during the visit.")
            return self._of_file(file) if file else self._of_page(visit, is_masked=screenshot is not None)
        except (OSError, RuntimeError, ValueError, Image.DecompressionBombError):
            return Picture(caption="No picture: the stored file could not be shown.")

    def _of_file(self, file: Capture) -> Picture:
        data = self._outgoing.read(file.sha256)
        if data is None:
            return Picture(caption="No picture: the file shows something that is masked.")
        if file.media_type != "application/pdf":
            whole = Image.open(BytesIO(data), formats=("PNG", "JPEG", "GIF", "WEBP"))
            whole.thumbnail((_WIDTH, _SHOWN_HEIGHT))
            return _shown(whole, "The stored image.")
        import pypdfium2

        with PDFIUM_LOCK, pypdfium2.PdfDocument(data) as document:
            page = document[0]
            image = page.render(scale=_WIDTH / max(page.get_width(), page.get_height() / 2)).to_pil().copy()
        return _shown(image, "The first page, drawn from the stored file.", is_drawn=True)

    def _of_page(self, visit: Visit, *, is_masked: bool) -> Picture:
        try:
            if len(self._failures) < _FAILURES_TO_GIVE_UP and (
                drawn := self._renderer.draw(visit, self._outgoing, _SHOWN_HEIGHT + 1)
            ):
                self._drawn += 1
                if self._drawn % 25 == 0:
                    self._notify(message("report.progress", count=self._drawn))
                caption = (
                    "Drawn from the stored visit, in its masked copy. The screenshot showed what is masked."
                    if is_masked
                    else "Drawn from the stored visit, not a screenshot taken at the time."
                )
                caption += "" if visit.rendered else " Its styles and images may not have been stored."
                return _shown(Image.open(BytesIO(drawn)), caption, is_drawn=True)
        except GxError as error:
            self._failures.append(str(error))
        return Picture(caption="No picture: there is no screenshot, and the stored visit could not be drawn.")


def _shown(image: Image.Image, caption: str, *, is_drawn: bool = False) -> Picture:
    """Its top, without the empty space below the content."""
    if image.height > _SHOWN_HEIGHT:
        caption += " Only the top is shown."
    top = image.crop((0, 0, image.width, min(image.height, _SHOWN_HEIGHT))).convert("RGB")
    blank = Image.new("RGB", top.size, top.getpixel((top.width - 1, top.height - 1)))
    if content := ImageChops.difference(top, blank).getbbox():
        top = top.crop((0, 0, top.width, min(top.height, max(content[3] + 24, top.width // 8))))
    top.thumbnail((_WIDTH, _WIDTH), Image.Resampling.LANCZOS)
    file = BytesIO()
    top.save(file, "JPEG", quality=80)
    return Picture(f"data:image/jpeg;base64,{b64encode(file.getvalue()).decode()}", caption, is_drawn, top.size)
