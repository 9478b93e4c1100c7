"""Joins strips of screens into PNG files of a height that viewers can open."""

from io import BytesIO

from PIL import Image, ImageStat

from graph_explorer.browser.page.limits import TILE_HEIGHT


class Tiles:
    def __init__(self) -> None:
        self._strips: list[Image.Image] = []
        self._files: list[bytes] = []

    def add(
        self,
        screen: bytes,
        css_width: float,
        box: tuple[float, float, float, float],
        pane_sides: tuple[float, float] | None,
        pane_bottom: float,
    ) -> None:
        """Adds `box` of the screen. With `pane_sides`, what lies beside the pane is blanked, so that it shows once."""
        image = Image.open(BytesIO(screen)).convert("RGB")
        scale = image.width / css_width
        left, top, right, bottom = (round(each * scale) for each in box)
        if pane_sides:
            floor = min(image.height, round(pane_bottom * scale))
            for start, end in ((0, round(pane_sides[0] * scale)), (round(pane_sides[1] * scale), image.width)):
                if start < end:
                    usual = ImageStat.Stat(image.crop((start, 0, end, floor))).median
                    image.paste(tuple(usual), (start, 0, end, floor))
        if bottom <= top or right <= left:
            return
        if sum(strip.height for strip in self._strips) + bottom - top > TILE_HEIGHT:
            self._close_tile()
        self._strips.append(image.crop((left, top, right, bottom)))

    def finish(self) -> list[bytes]:
        self._close_tile()
        return self._files

    def _close_tile(self) -> None:
        if not self._strips:
            return
        size = (max(strip.width for strip in self._strips), sum(strip.height for strip in self._strips))
        tile, y = Image.new("RGB", size, "white"), 0
        for strip in self._strips:
            tile.paste(strip, (0, y))
            y += strip.height
        file = BytesIO()
        tile.save(file, "PNG", compress_level=3)
        self._files.append(file.getvalue())
        self._strips = []
