import json
from typing import Annotated

from pydantic import BeforeValidator, Field

from graph_explorer.enrichers._page.capture import PageParams


def _as_list(given: object) -> object:
    """On the command line, several patterns are parted by commas."""
    if not isinstance(given, str):
        return [] if given is None else given
    return json.loads(given) if given.startswith('["') else [each.strip() for each in given.split(",") if each.strip()]


Patterns = Annotated[list[str], BeforeValidator(_as_list)]


class CrawlParams(PageParams):
    depth: int = Field(default=3, ge=0, description="How many links away from the first page to go")
    max_pages: int = Field(default=200, ge=1, le=20_000, description="The most pages to open")
    max_files: int = Field(default=200, ge=0, le=20_000, description="The most linked files to keep")
    include: Patterns = Field(default=[], description="Open only pages whose address matches one, such as /news/*")
    exclude: Patterns = Field(default=[], description="Open no address that matches one")
    sitemaps: bool = Field(default=True, description="Also open the pages that the site's sitemaps list")
    robots: bool = Field(default=True, description="Follow the site's robots.txt")
