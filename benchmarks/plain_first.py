"""A mix that is 80% static, read with `-p plain_first=true` and with the browser alone."""

from benchmarks.pages import on_default_settings, read_with_gx, served
from tests.support.page_kinds import TEN_KINDS

PAGES = (225, 900)
MIX = [each for kind in TEN_KINDS if kind != "static" for each in (*["article"] * 4, kind)]


def compare(count: int) -> None:
    print(f"{count} pages")
    rates = []
    for name, options in (("browser alone", ()), ("plain HTTP first", ("-p", "plain_first=true"))):
        with served(MIX, count) as pages:
            reading = read_with_gx(pages, *on_default_settings(), *options)
        print(f"  {name:18}{reading}", flush=True)
        rates.append(reading.rate)
    print(f"  plain HTTP first is {rates[1] / rates[0]:.2f}× the browser alone (the target is 2×)")


if __name__ == "__main__":
    for pages in PAGES:
        compare(pages)
