"""Saying in a few sentences what a run left unopened."""

from graph_explorer.messages import message
from graph_explorer.store.store import Store

_EXAMPLES = 3


def skipped_summary(store: Store, run: int, crawl: int) -> list[str]:
    """One sentence for each reason. Links to other sites and to login forms are on every site, and are only listed."""
    sentences: list[str] = []
    for reason, count in store.leads.count_skipped(run, crawl).items():
        if reason not in ("other_site", "login"):
            urls = [each.url for each in store.leads.skipped(run, _EXAMPLES, reason=reason, crawl=crawl)]
            code = "skipped.all_named" if count <= _EXAMPLES else "skipped.some_named"
            sentences.append(message(code, count=count, urls=urls, why=message(f"skipped.{reason}")))
    return sentences
