"""The manual's plug-in for a company register, pointed at a test's own server."""

import re
from pathlib import Path

MANUAL = (Path(__file__).parents[2] / "docs" / "writing-an-enricher.md").read_text("utf-8")
PLUGIN = re.search(r"^`company_register.py`:\n\n```python\n(.*?)```", MANUAL, re.M | re.S)[1]
KEY = "s3cr3t/Key+42"
TERN = {"id": 7, "name": "Tern Freight Ltd", "status": "active", "office": {"address": "1 Quay"}}


def write_plugin(folder, site, *changes, name="company_register.py"):
    source = PLUGIN.replace("https://api.register.example/v1", site.url("/default"))
    for old, new in changes:
        assert old in source
        source = source.replace(old, new)
    Path(folder, name).write_text(source, "utf-8")
