"""How much work one file may cause. docs/file-formats.md states these limits."""

from dataclasses import dataclass, field

GIGABYTE = 1_000_000_000


@dataclass(frozen=True, kw_only=True)
class ReadLimits:
    file_bytes: int = GIGABYTE  # of a file that is read whole; archives and mailboxes are read in pieces
    text_characters: int = 20_000_000
    seconds: float = 120  # without finishing a page or a member
    memory_bytes: int = 4 * GIGABYTE
    depth: int = 10
    members: int = 100_000  # in an archive, together with the archives inside it
    # An archive may always expand to the first size, and a large one to a multiple of its own size.
    expanded_bytes: int = GIGABYTE
    expansion_ratio: int = 20


@dataclass
class Unpacked:
    """What has come out of one outermost file so far. All the files inside it share this object."""

    outer_bytes: int = 0
    members: int = 0
    bytes: int = 0


@dataclass(frozen=True)
class Nesting:
    """Where a file lies among containers. The default describes a file that is in none."""

    depth: int = 0
    unpacked: Unpacked = field(default_factory=Unpacked)
