"""Marks for tests that cannot run on every system."""

import sys

import pytest


def needs_linux(why):
    return pytest.mark.skipif(sys.platform != "linux", reason=f"needs Linux: {why}")


def needs_posix(why):
    return pytest.mark.skipif(sys.platform == "win32", reason=f"needs Linux or macOS: {why}")
