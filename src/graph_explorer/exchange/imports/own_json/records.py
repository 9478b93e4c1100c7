"""The records of our JSON export, as they must be before anything of them is stored."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, NotRequired

from pydantic import AfterValidator, Field, StrictStr, TypeAdapter
from typing_extensions import TypedDict

from graph_explorer.model.captures import CaptureKind, VisitSummary
from graph_explorer.model.clock import stamp
from graph_explorer.store.facts import LABEL, LINK, NOTE, TAG, Origin


def _past(text: str) -> str:
    """A time in the future would outrank everything that is observed until then."""
    moment = datetime.fromisoformat(text)
    if moment.tzinfo is None or moment > datetime.now(UTC) + timedelta(days=1):
        raise ValueError("it must be a UTC time that has passed")
    return stamp(moment)


def _pattern(pattern: str) -> Any:
    return Field(pattern=f"^{pattern}$")


Time = Annotated[str, Field(min_length=20), AfterValidator(_past)]
Text = Annotated[str, Field(max_length=1_000_000)]
Count = Annotated[int, Field(ge=0, lt=2**63)]
NodeId = Annotated[str, _pattern("n[0-9]{1,18}")]
LinkId = Annotated[str, _pattern("l[0-9]{1,18}")]
Hash = Annotated[str, _pattern("[0-9a-f]{64}")]
Profile = Annotated[str, _pattern(r"([^/\\.\x00][^/\\\x00]{0,200})?")]


class NodeRecord(TypedDict):
    id: NodeId
    type: Text
    label: Text
    family: Text
    key: Text
    position: NotRequired[tuple[float, float]]


class LinkRecord(TypedDict):
    id: LinkId
    source: NodeId
    relation: Text
    target: NodeId
    key: Text
    stated: NotRequired[tuple[NodeId, NodeId]]


class CaptureRecord(TypedDict):
    id: Count
    kind: CaptureKind
    url: Text
    sha256: Hash
    size: Count
    media_type: Annotated[str, _pattern(r"[ -~]{0,200}")]
    captured_at: Time
    profile: Profile | None
    logged_in: bool


class ObservationRecord(TypedDict):
    id: Count
    node: NodeId | None
    origin: Origin
    enricher: Text | None
    profile: Profile | None
    complete: bool
    observed_at: Time
    looked_for: list[Text]
    replaced: list[Text]


class FactRecord(TypedDict):
    observation: Count
    node: NotRequired[NodeId]
    link: NotRequired[LinkId]
    field: Text
    value: Any
    capture: NotRequired[Count]
    locator: NotRequired[Text]
    item: NotRequired[Text]
    topic: NotRequired[Text]
    volatile: NotRequired[list[Text]]


class EvidenceRecord(TypedDict):
    sha256: Hash
    base64: str


Rank = Annotated[int, Field(ge=0, le=4, strict=True)]
_Mention = tuple[Rank, StrictStr, StrictStr, dict[str, Any]]
_TitledMention = tuple[Rank, StrictStr, StrictStr, dict[str, Any], StrictStr]
MENTION_VALUE: TypeAdapter[Any] = TypeAdapter(_Mention | _TitledMention)
VISIT_VALUE = TypeAdapter(VisitSummary)
# The store's own fields: what their values are, and whether they are items of a list.
STORE_FIELDS: dict[str, tuple[type, bool]] = {
    LABEL: (str, False),
    LINK: (dict, False),
    TAG: (str, True),
    NOTE: (str, True),
}
