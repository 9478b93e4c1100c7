"""A model's crawl counts as its whole budget, and it can list what was skipped."""

from tests.support.provider import call
from tests.support.site import page


def test_a_crawl_is_a_large_run(assistant, project, site):
    url = site.serve("/", page('<p>The port authority publishes its notices here.</p><a href="/logout">Out</a>'))
    crawl = call("run_enricher", enricher="crawl_site", targets=[url], params={"plain_first": True})
    assistant.turn(f"Crawl {url}", crawl)
    assert assistant.results == [False] and site.requests == []
    assistant.turn("Go on", crawl, call("list_skipped", id="r1"), approve=True)
    assert assistant.results[-2:] == [True, True] and not site.hits("/logout")
