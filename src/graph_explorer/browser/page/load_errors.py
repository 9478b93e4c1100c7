"""What Chromium's network error codes mean, in words."""

UNDECODABLE = ("net::ERR_CONTENT_DECODING_FAILED", "net::ERR_CONTENT_DECODING_INIT_FAILED")
_CERTIFICATE_FAULTS = {
    "net::ERR_CERT_AUTHORITY_INVALID": "is self-signed, or comes from an authority that the browser does not trust",
    "net::ERR_CERT_DATE_INVALID": "has expired or is not valid yet, by this computer's clock",
    "net::ERR_CERT_COMMON_NAME_INVALID": "was issued for another name",
    "net::ERR_CERT_REVOKED": "was revoked",
}


def load_failure(url: str, code: str) -> str:
    if code.startswith("net::ERR_CERT"):
        fault = _CERTIFICATE_FAULTS.get(code, "is not valid")
        return f"No secure connection to {url}: its certificate {fault} ({code}). Check the address."
    if code.startswith(("net::ERR_SSL", "net::ERR_BAD_SSL")):
        return f"No secure connection to {url}: the TLS handshake failed ({code}). Check that the site offers https."
    if code in UNDECODABLE:
        return f"{url} sent a damaged compressed body, which could not be decoded ({code}). Try `gx resume` later."
    return f"{url} could not be loaded ({code}). Check the address, or try again with `gx resume`."
