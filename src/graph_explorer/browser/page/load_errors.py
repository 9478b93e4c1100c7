"""What Chromium's network error codes mean, in words."""

from graph_explorer.messages import message

UNDECODABLE = ("net::ERR_CONTENT_DECODING_FAILED", "net::ERR_CONTENT_DECODING_INIT_FAILED")
_MESSAGES = {
    "net::ERR_CERT_AUTHORITY_INVALID": "page.certificate_untrusted",
    "net::ERR_CERT_DATE_INVALID": "page.certificate_expired",
    "net::ERR_CERT_COMMON_NAME_INVALID": "page.certificate_wrong_name",
    "net::ERR_CERT_REVOKED": "page.certificate_revoked",
    "net::ERR_CERT": "page.certificate_invalid",
    "net::ERR_SSL": "page.handshake_failed",
    "net::ERR_BAD_SSL": "page.handshake_failed",
    "net::ERR_CONTENT_DECODING": "page.undecodable",
    "": "page.not_loaded",
}


def load_failure(url: str, cause: str) -> str:
    code = next(code for start, code in _MESSAGES.items() if cause.startswith(start))
    return message(code, url=url, cause=cause)
