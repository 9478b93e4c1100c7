"""A typed graph that enrichers grow, in which every collected fact opens the bytes it came from.

The public names are those of this module, of `graph_explorer.parsers` and of `graph_explorer.results`.
"""

from typing import TYPE_CHECKING

from graph_explorer._lazy_exports import lazy_exports

if TYPE_CHECKING:
    from graph_explorer.browser.interactive.session import BrowserSession as BrowserSession
    from graph_explorer.browser.interactive.session import open_session as open_session
    from graph_explorer.messages import joined as joined
    from graph_explorer.messages import message as message
    from graph_explorer.model.captures import Capture as Capture
    from graph_explorer.model.captures import Visit as Visit
    from graph_explorer.model.claims import Citation as Citation
    from graph_explorer.model.claims import Claim as Claim
    from graph_explorer.model.claims import Found as Found
    from graph_explorer.model.claims import Link as Link
    from graph_explorer.model.claims import Mention as Mention
    from graph_explorer.model.claims import NoValue as NoValue
    from graph_explorer.model.claims import PossibleMatch as PossibleMatch
    from graph_explorer.model.claims import Reading as Reading
    from graph_explorer.model.claims import Ref as Ref
    from graph_explorer.model.claims import Revision as Revision
    from graph_explorer.model.claims import Value as Value
    from graph_explorer.model.context import Configuration as Configuration
    from graph_explorer.model.context import Context as Context
    from graph_explorer.model.context import DnsAnswer as DnsAnswer
    from graph_explorer.model.crawling import CrawlPosition as CrawlPosition
    from graph_explorer.model.crawling import CrawlSite as CrawlSite
    from graph_explorer.model.crawling import Lead as Lead
    from graph_explorer.model.crawling import SkipReason as SkipReason
    from graph_explorer.model.enricher import Enricher as Enricher
    from graph_explorer.model.enricher import enricher as enricher
    from graph_explorer.model.errors import GxError as GxError
    from graph_explorer.model.errors import InputError as InputError
    from graph_explorer.model.errors import TaskError as TaskError
    from graph_explorer.model.errors import suggestion as suggestion
    from graph_explorer.model.outcomes import Outcome as Outcome
    from graph_explorer.model.params import BrowserParams as BrowserParams
    from graph_explorer.model.params import Params as Params
    from graph_explorer.model.requests import ApiKey as ApiKey
    from graph_explorer.model.requests import Click as Click
    from graph_explorer.model.requests import Consent as Consent
    from graph_explorer.model.requests import HttpRequest as HttpRequest
    from graph_explorer.model.requests import PageRequest as PageRequest
    from graph_explorer.model.requests import Screenshot as Screenshot
    from graph_explorer.model.requests import Scroll as Scroll
    from graph_explorer.model.requests import Step as Step
    from graph_explorer.model.requests import SubmitForm as SubmitForm
    from graph_explorer.model.requests import Wait as Wait
    from graph_explorer.model.requests import WaitFor as WaitFor
    from graph_explorer.model.requests import WindowRequest as WindowRequest
    from graph_explorer.model.settings import Setting as Setting
    from graph_explorer.model.subject import Subject as Subject
    from graph_explorer.model.types import NodeType as NodeType
    from graph_explorer.model.types import Types as Types
    from graph_explorer.operations.project import Project as Project
    from graph_explorer.operations.running.runs import Run as Run
    from graph_explorer.operations.running.runs import Task as Task
    from graph_explorer.operations.views import Node as Node
    from graph_explorer.services.reply import JsonReply as JsonReply
    from graph_explorer.services.service import Service as Service
else:
    __getattr__, __dir__, __all__ = lazy_exports(__name__)
