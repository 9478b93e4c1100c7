"""Finding all the addresses, codes and phone numbers in a text."""

from collections.abc import Iterable
from itertools import chain

from graph_explorer.extract.entities import addresses, codes, phones
from graph_explorer.extract.entities.mention import Mention


def find_mentions(text: str, region: str | None = None, names: Iterable[Mention] = ()) -> list[Mention]:
    """Mentions in the order of the text. Of two that overlap, the more certain kind wins: an IBAN over a phone."""
    surest_first = chain(
        addresses.urls(text),
        addresses.fediverse_handles(text),
        addresses.emails(text),
        codes.ibans(text),
        codes.wallets(text),
        codes.tax_numbers(text),
        addresses.ip_addresses(text),
        phones.phones(text, region),
        addresses.handles(text),
        addresses.domains(text),
        names,
    )
    taken = bytearray(len(text))
    mentions = []
    for each in surest_first:
        if not any(taken[each.start : each.end]):
            taken[each.start : each.end] = b"\1" * (each.end - each.start)
            mentions.append(each)
    return sorted(mentions, key=lambda each: each.start)
