"""Finding the registered domain that a host name belongs to."""

from functools import cache
from typing import TYPE_CHECKING

from graph_explorer.model.domains import registrable_domain

if TYPE_CHECKING:
    from tldextract import TLDExtract


def held_domain(host: str) -> str | None:
    """The registrable domain. By the list's default rule, a last label that it does not know is a suffix too."""
    if registrable_domain(f"below.{host}"):
        return registrable_domain(host)
    return ".".join(host.split(".")[-2:]) if "." in host else None


def registry_domain(host: str) -> str:
    """The name that a registry has on file: `github.io` for `alice.github.io`."""
    return _registry_suffixes()(host).top_domain_under_public_suffix or held_domain(host) or host


@cache
def _registry_suffixes() -> "TLDExtract":
    from tldextract import TLDExtract

    return TLDExtract(suffix_list_urls=(), cache_dir=None)
