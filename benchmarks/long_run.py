"""2,000 pages of the ten-kind mix against 200: time for each page, and peak memory of the process tree."""

from benchmarks.pages import on_default_settings, read_with_gx, served
from tests.support.page_kinds import TEN_KINDS


def main() -> None:
    readings = []
    for count in (200, 2000):
        with served(list(TEN_KINDS), count) as pages:
            reading = read_with_gx(pages, *on_default_settings(), memory=True)
        print(f"  {count:5} pages: {reading}; peak {reading.cost.peak_mb:.0f} MB", flush=True)
        readings.append(reading)
    short, long = readings
    time, memory = short.rate / long.rate, long.cost.peak_mb / short.cost.peak_mb
    print(f"  time for each page {time:.2f}×, peak memory {memory:.2f}× (the target is 1.2× at most)")


if __name__ == "__main__":
    main()
