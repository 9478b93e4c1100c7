"""The Pydantic models that the methods of `Project` return. They are also the JSON of the commands."""

from typing import TYPE_CHECKING

from graph_explorer._lazy_exports import lazy_exports

if TYPE_CHECKING:
    from graph_explorer.operations.candidate_views import Candidate as Candidate
    from graph_explorer.operations.candidate_views import CandidateEntry as CandidateEntry
    from graph_explorer.operations.doctor import Check as Check
    from graph_explorer.operations.doctor import Checkup as Checkup
    from graph_explorer.operations.files.archiving import Archive as Archive
    from graph_explorer.operations.files.archiving import ArchiveDamage as ArchiveDamage
    from graph_explorer.operations.files.archiving import ArchiveVerification as ArchiveVerification
    from graph_explorer.operations.files.exporting import Export as Export
    from graph_explorer.operations.files.importing import BadRow as BadRow
    from graph_explorer.operations.files.importing import Column as Column
    from graph_explorer.operations.files.importing import Import as Import
    from graph_explorer.operations.files.reporting import Report as Report
    from graph_explorer.operations.files.scope import RedactedCopy as RedactedCopy
    from graph_explorer.operations.finding.pages import DrawnPage as DrawnPage
    from graph_explorer.operations.finding.pages import OpenedPage as OpenedPage
    from graph_explorer.operations.finding.search import Hit as Hit
    from graph_explorer.operations.finding.search import OcrFacts as OcrFacts
    from graph_explorer.operations.finding.search import Searched as Searched
    from graph_explorer.operations.finding.search import SearchResult as SearchResult
    from graph_explorer.operations.finding.search import UnreadDocument as UnreadDocument
    from graph_explorer.operations.graph.edits import Edit as Edit
    from graph_explorer.operations.graph.merging import Pair as Pair
    from graph_explorer.operations.graph.merging import Pairs as Pairs
    from graph_explorer.operations.graph.nodes import ConflictingValue as ConflictingValue
    from graph_explorer.operations.graph.nodes import Neighbour as Neighbour
    from graph_explorer.operations.graph.nodes import NodeDetail as NodeDetail
    from graph_explorer.operations.graph.nodes import NodeList as NodeList
    from graph_explorer.operations.graph.purging import Purge as Purge
    from graph_explorer.operations.graph.reasoning import Path as Path
    from graph_explorer.operations.graph.reasoning import SourcedLink as SourcedLink
    from graph_explorer.operations.graph.reasoning import Tie as Tie
    from graph_explorer.operations.graph.reasoning import Ties as Ties
    from graph_explorer.operations.logins.profile_files import ExportedCookies as ExportedCookies
    from graph_explorer.operations.logins.profile_files import ImportedCookies as ImportedCookies
    from graph_explorer.operations.logins.profile_views import Profile as Profile
    from graph_explorer.operations.logins.profile_views import ProfileList as ProfileList
    from graph_explorer.operations.logins.profile_views import SiteLogin as SiteLogin
    from graph_explorer.operations.logins.profiles import DeletedProfile as DeletedProfile
    from graph_explorer.operations.message_views import CodedMessage as CodedMessage
    from graph_explorer.operations.ownership.views import Owner as Owner
    from graph_explorer.operations.ownership.views import Owners as Owners
    from graph_explorer.operations.ownership.views import OwnershipChain as OwnershipChain
    from graph_explorer.operations.ownership.views import OwnershipStep as OwnershipStep
    from graph_explorer.operations.ownership.views import OwnerSummary as OwnerSummary
    from graph_explorer.operations.provenance.changes import Diff as Diff
    from graph_explorer.operations.provenance.changes import History as History
    from graph_explorer.operations.provenance.changes import HistoryEntry as HistoryEntry
    from graph_explorer.operations.provenance.changes import NotChecked as NotChecked
    from graph_explorer.operations.provenance.changes import NotRead as NotRead
    from graph_explorer.operations.provenance.differences import Change as Change
    from graph_explorer.operations.provenance.evidence import Damage as Damage
    from graph_explorer.operations.provenance.evidence import Verification as Verification
    from graph_explorer.operations.review.comparing import Comparison as Comparison
    from graph_explorer.operations.review.queue import Review as Review
    from graph_explorer.operations.running.browse import Browsed as Browsed
    from graph_explorer.operations.running.engines import CheckedResult as CheckedResult
    from graph_explorer.operations.running.engines import EngineCheck as EngineCheck
    from graph_explorer.operations.running.engines import EngineChecks as EngineChecks
    from graph_explorer.operations.running.enriching import EnricherInfo as EnricherInfo
    from graph_explorer.operations.running.enriching import EnricherList as EnricherList
    from graph_explorer.operations.running.playbooks import PlaybookInfo as PlaybookInfo
    from graph_explorer.operations.running.playbooks import PlaybookList as PlaybookList
    from graph_explorer.operations.running.playbooks import PlaybookRun as PlaybookRun
    from graph_explorer.operations.running.runs import Run as Run
    from graph_explorer.operations.running.runs import RunList as RunList
    from graph_explorer.operations.running.runs import RunSummary as RunSummary
    from graph_explorer.operations.running.runs import Task as Task
    from graph_explorer.operations.screening.lists import WatchlistFile as WatchlistFile
    from graph_explorer.operations.screening.lists import WatchlistInfo as WatchlistInfo
    from graph_explorer.operations.screening.lists import Watchlists as Watchlists
    from graph_explorer.operations.screening.screen import Screening as Screening
    from graph_explorer.operations.settings import SettingInfo as SettingInfo
    from graph_explorer.operations.settings import SettingList as SettingList
    from graph_explorer.operations.starter_updates import StarterUpdate as StarterUpdate
    from graph_explorer.operations.teaching.repair import ComparedValues as ComparedValues
    from graph_explorer.operations.teaching.repair import RepairedColumn as RepairedColumn
    from graph_explorer.operations.teaching.repair import RepairedField as RepairedField
    from graph_explorer.operations.teaching.repair import TypeRepair as TypeRepair
    from graph_explorer.operations.teaching.type_trials import Trial as Trial
    from graph_explorer.operations.teaching.type_trials import TriedField as TriedField
    from graph_explorer.operations.teaching.types import Starter as Starter
    from graph_explorer.operations.teaching.types import StarterList as StarterList
    from graph_explorer.operations.teaching.types import TypeInfo as TypeInfo
    from graph_explorer.operations.teaching.types import TypeList as TypeList
    from graph_explorer.operations.views import CaptureView as CaptureView
    from graph_explorer.operations.views import LinkView as LinkView
    from graph_explorer.operations.views import Node as Node
    from graph_explorer.operations.views import Source as Source
else:
    __getattr__, __dir__, __all__ = lazy_exports(__name__)
