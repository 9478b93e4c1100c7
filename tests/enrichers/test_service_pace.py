"""How look-up services are asked."""

from dataclasses import replace

from graph_explorer.enrichers import lookup_certificates
from tests.support.site import Reply


def test_a_retry_keeps_to_the_services_pace_and_a_hyphen_is_matched_as_written(project, site, monkeypatch):
    replies = iter([Reply("Busy", 503, {"Retry-After": "0"}), [{"name_value": "www.tern-freight.example"}]])
    monkeypatch.setenv("GX_CRTSH_URL", site.serve("/", lambda _: next(replies)))
    as_if_public = replace(lookup_certificates._CRTSH, url=site.url(), delay_s=1)
    monkeypatch.setattr(lookup_certificates, "_CRTSH", as_if_public)
    assert project.run("lookup_certificates", ["tern-freight.example"]).outcomes == {"ok": 1}
    first, second = site.requests
    assert second.time - first.time > 0.5 and first.query["match"] == "ILIKE"
