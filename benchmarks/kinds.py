"""Every kind of page and the real applications on default settings: how many are complete, or only claim to be."""

import sys

from benchmarks.applications import served_applications
from benchmarks.pages import read_with_gx, served
from tests.support.page_kinds import KINDS, PLATFORM_KINDS

ROUNDS = 3
TARGET = 0.995


def main() -> int:
    kinds, missed = [*KINDS, *PLATFORM_KINDS], False
    workloads = {f"{len(kinds)} kinds": served(kinds, ROUNDS * len(kinds)), "applications": served_applications(48)}
    for name, workload in workloads.items():
        with workload as pages:
            reading = read_with_gx(pages, memory=True)
        print(f"{name}\n  {reading}; peak {reading.cost.peak_mb:.0f} MB")
        print(f"  {reading.share:.1%} complete (the target is {TARGET:.1%})")
        print(f"  {reading.wrongly_called_complete} incomplete but reported complete (the target is none)")
        missed |= reading.share < TARGET or reading.wrongly_called_complete > 0
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
