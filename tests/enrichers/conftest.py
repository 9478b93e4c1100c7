import pytest

from tests.support.registers import Registers


@pytest.fixture
def registers(project, site, monkeypatch):
    return Registers(project, site, monkeypatch)
