"""What an enricher asserts. Claims name nodes by key and cite captures; the store turns them into facts.

Every claim has a `topic`. A complete run of an enricher on a node replaces what that enricher said before on each
topic that it looked for: the default topic, those of its claims, and those given to `Context.looked_for`.
"""

from dataclasses import dataclass, field
from typing import Any

from graph_explorer.model.captures import Capture, Visit


@dataclass(frozen=True)
class Citation:
    """Where a claim comes from. `locator` is a selector, a path, or `chars START-END` of a text."""

    capture: Capture
    locator: str = ""


@dataclass(frozen=True)
class Ref:
    """Names a node.

    For a type with a natural key, `value` is that key in any spelling (an Account's is `platform:handle`).
    For any other type it is the name, and the node belongs to the task's target alone, unless `key` is given,
    which identifies it wherever it is found. `local_key` tells apart namesakes found on one target.
    """

    type: str
    value: str
    key: str | None = None
    local_key: str | None = None


@dataclass(frozen=True)
class Found:
    """A node exists. Naming a node in a `Value` or a `Link` says the same."""

    node: Ref
    citation: Citation | None
    topic: str = ""


@dataclass(frozen=True)
class Value:
    """One value of a field of `node`, or of the target when that is None. With `many`, one item of a list."""

    field: str
    value: Any  # JSON data
    citation: Citation | None
    node: Ref | None = None
    many: bool = False
    item_key: str | None = None  # identifies a list item whose content can change
    volatile: tuple[str, ...] = ()  # fields of a record whose change is no news; ("*",) for the whole value
    topic: str = ""


@dataclass(frozen=True)
class NoValue(Value):
    """The field is empty, whatever another enricher said of it before. Only a complete reading can say so."""


@dataclass(frozen=True)
class Link:
    """A link from `source` to `target`; None at either end is the task's target.

    Links between the same nodes are told apart by `key`, or else by their `fields`.
    """

    source: Ref | None
    relation: str
    target: Ref | None
    citation: Citation | None
    fields: dict[str, Any] = field(default_factory=dict)
    key: str | None = None
    topic: str = ""


@dataclass(frozen=True)
class MovedLink(Link):
    """A link that earlier readings may have started from the task's target. That earlier link is withdrawn."""


@dataclass(frozen=True)
class Reading:
    """`visit` captured `node` (None: the target). Its text becomes searchable and later tasks can reuse it.

    `type` and `label` are what the visit shows the node to be. A person's own choice of either outranks them.
    """

    visit: Visit
    node: Ref | None = None
    type: str | None = None
    label: str | None = None
    topic: str = ""


@dataclass(frozen=True)
class Revision:
    """What another enricher would now say of the target, on the topics of `claims` and those in `looked_for`.

    It is committed in that enricher's name, and so replaces what that enricher said before.
    """

    enricher: str
    claims: tuple["Claim", ...]
    looked_for: tuple[str, ...] = ()
    citation: None = None  # its claims have their own citations and topics
    topic: str = ""


@dataclass(frozen=True)
class PossibleMatch:
    """A search found an entry that may be the target. It is scored and waits for review, and asserts nothing.

    `fields` holds `name`, and any of `aliases`, `birth_date`, `nationality`, `country`, `gender`, `jurisdiction`,
    `registry_number`, `lei` and others. If a person accepts the entry, they become facts of the target.
    """

    source: str  # the register, such as `gleif`
    entry_id: str  # the register's own reference
    fields: dict[str, Any]
    citation: Citation | None
    type: str | None = None  # Person or Organization; None where the register does not say
    key: str | None = None  # the `key` by which a `Ref` names this entry
    listed: bool = False  # the entry is on a watchlist, so accepting it links the target to the listing
    topic: str = ""


@dataclass(frozen=True, kw_only=True)
class Mention:
    """A document names a node that the project already has. It becomes a link or, with a `doubt`, waits for review."""

    document: str  # a node's id
    entity: str
    text: str  # as the document writes it
    page: int | None
    snippet: str
    citation: Citation
    doubt: str | None = None
    score: float = 1
    topic: str = ""


Claim = Mention | Found | Value | Link | Reading | Revision | PossibleMatch
