import hashlib
import io
import json
import os
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from graph_explorer.home.components.installing import Component, install
from graph_explorer.home.folder import Home
from graph_explorer.ingest.pool import ReaderPool
from graph_explorer.model.errors import ComponentError
from tests.support.scans import PdfPage, pdf, scan_of, scanned, text

TESSERACT = b"""#!/bin/sh
[ "$1" = --list-langs ] && printf 'Languages:\\neng\\nspa\\n' && exit
echo "<p lang='spa'><span><span class='ocrx_word' title='x_wconf 91'>Factura</span></span></p>"
"""


def publish(site, name, files, sha256=None):
    """Makes the site a conda channel with one package."""
    record = {"name": name, "version": "5.1", "build": "0", "build_number": 0, "depends": [], "subdir": "noarch"}
    paths = [{"_path": path, "path_type": "hardlink"} for path in files]
    info = {"info/index.json": record, "info/paths.json": {"paths": paths, "paths_version": 1}}
    with tarfile.open(fileobj=(package := io.BytesIO()), mode="w:bz2") as archive:
        for path, data in (files | {path: json.dumps(value).encode() for path, value in info.items()}).items():
            member = tarfile.TarInfo(path)
            member.size, member.mode = len(data), 0o755
            archive.addfile(member, io.BytesIO(data))
    record |= {"sha256": sha256 or hashlib.sha256(package.getvalue()).hexdigest(), "size": 3_000_000}
    site.serve("/noarch/repodata.json", {"packages": {f"{name}-5.1-0.tar.bz2": record}})
    site.serve(path := f"/noarch/{name}-5.1-0.tar.bz2", package.getvalue())
    return path


@pytest.fixture(autouse=True)
def local_channel(isolated, site, monkeypatch):
    monkeypatch.setenv("GX_AUTO_INSTALL", "true")
    monkeypatch.setenv("GX_PACKAGE_CHANNEL", site.url())


@pytest.mark.skipif(sys.platform != "linux", reason="the stand-in is a shell script, and must be the only Tesseract")
def test_scans_that_are_read_together_download_the_ocr_program_once(site, monkeypatch):
    package = publish(site, "tesseract", {"bin/tesseract": TESSERACT})
    monkeypatch.setenv("PATH", os.devnull)
    notices, scan = [], pdf(PdfPage(text("Typed")), scanned(scan_of("Factura")))
    with ReaderPool(None, size=1, notify=notices.append) as pool, ThreadPoolExecutor() as threads:
        assert pool.read(pdf(PdfPage(text("Typed")))).text == "Typed" and not site.requests
        results = list(threads.map(pool.read, [scan] * 3))
    assert {(each.problem, each.text, each.pages[1].ocr_confidence) for each in results} == {
        (None, "Typed\n\nFactura", 0.91)
    }
    [notice] = [each for each in notices if each.code == "component.downloading"]
    assert "Tesseract" in notice and "about 3 MB" in notice
    assert len(site.hits(package)) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="the system's Tesseract must be hidden")
def test_a_scan_is_reported_with_the_cause_when_the_proxy_lets_no_download_through(site, make_site, monkeypatch):
    publish(site, "tesseract", {"bin/tesseract": TESSERACT})
    proxy = make_site()
    monkeypatch.setenv("GX_PROXY", proxy.url("").replace("//", "//ana:secret@"))
    monkeypatch.setenv("PATH", os.devnull)
    scan = pdf(PdfPage(text("Typed")), scanned(scan_of("Factura")))
    with ReaderPool(None, size=1) as pool:
        content, asked = pool.read(scan), len(proxy.requests)
        assert pool.read(scan).problem == content.problem
    assert (content.text, content.problem.kind) == ("Typed", "unavailable")
    assert "page 2 needs OCR and was not read" in content.problem.message
    assert "The download of the OCR program Tesseract failed" in content.problem.message
    assert "secret" not in content.problem.message
    assert len(proxy.requests) == asked > 0 and not site.requests


def test_data_is_unpacked_only_if_it_has_the_channels_checksum(site):
    home, files = Home(), {"model/config.cfg": b"weights"}
    publish(site, "model", files, sha256="0" * 64)
    tampered, sound = (Component(name, name, ("model 5.*",), is_data=True) for name in ("tampered", "sound"))
    with pytest.raises(ComponentError, match=r"(?i)failed.*(hash|sha)"):
        install(tampered, home, print)
    assert not tampered.folder(home.path).exists()
    publish(site, "model", files)
    assert [each.read_bytes() for each in install(sound, home, print).rglob("config.cfg")] == [b"weights"]
