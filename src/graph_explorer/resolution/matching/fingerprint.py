"""A digest of what the matcher compared, which tells whether a pair has changed since a person decided on it."""

import hashlib

from graph_explorer.resolution.matching.entity import Entity


def fingerprint(*entities: Entity) -> str:
    """The order of the entities, and of the values in each, does not count."""
    known = sorted(
        repr(
            [(name, value if isinstance(value, str) else sorted(value)) for name, value in vars(each).items() if value]
        )
        for each in entities
    )
    return hashlib.blake2b(repr(known).encode(), digest_size=10).hexdigest()
