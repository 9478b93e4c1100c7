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
    # These count for an outermost file together with all the containers inside it.
    members: int = 50_000
    expanded_bytes: int = 200_000_000

    def members_for(self, outer_bytes: int) -> int:
        """A large mailbox is no bomb, so the limits grow with the size of the outermost file."""
        return max(self.members, outer_bytes // 1000)

    def expanded_bytes_for(self, outer_bytes: int) -> int:
        return max(self.expanded_bytes, outer_bytes * 100)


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
