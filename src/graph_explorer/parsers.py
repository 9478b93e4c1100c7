"""The public parsers: functions from stored bytes or text to values, with no network and no database.

They cover pages, files, search results, look-up replies and the selectors of a type. Each loads at first use, so an
enricher that calls `parsers.name(...)` inside its function keeps the list of enrichers quick.
"""

from typing import TYPE_CHECKING

from graph_explorer._lazy_exports import lazy_exports

if TYPE_CHECKING:
    from graph_explorer.extract.actions.addresses import without_tokens as without_tokens
    from graph_explorer.extract.actions.links import PageActions as PageActions
    from graph_explorer.extract.actions.links import address_action as address_action
    from graph_explorer.extract.actions.links import redirect_refusal as redirect_refusal
    from graph_explorer.extract.crawling.addresses import is_file_address as is_file_address
    from graph_explorer.extract.crawling.addresses import site_host as site_host
    from graph_explorer.extract.crawling.scope import CrawlScope as CrawlScope
    from graph_explorer.extract.crawling.scope import sitemaps_named_in as sitemaps_named_in
    from graph_explorer.extract.crawling.sitemaps import read_sitemap as read_sitemap
    from graph_explorer.extract.documents import element_text as element_text
    from graph_explorer.extract.documents import parse_html as parse_html
    from graph_explorer.extract.documents import text_lines as text_lines
    from graph_explorer.extract.domain_names import held_domain as held_domain
    from graph_explorer.extract.domain_names import registry_domain as registry_domain
    from graph_explorer.extract.engines.addresses import is_challenge_address as is_challenge_address
    from graph_explorer.extract.engines.addresses import is_engine_detour as is_engine_detour
    from graph_explorer.extract.engines.addresses import search_address as search_address
    from graph_explorer.extract.engines.addresses import unwrap_link as unwrap_link
    from graph_explorer.extract.engines.api_replies import read_api_reply as read_api_reply
    from graph_explorer.extract.engines.description import NamedEngine as NamedEngine
    from graph_explorer.extract.engines.description import xpath_union as xpath_union
    from graph_explorer.extract.engines.loading import load_engines as load_engines
    from graph_explorer.extract.engines.locales import Locale as Locale
    from graph_explorer.extract.engines.locales import locale_for as locale_for
    from graph_explorer.extract.engines.pages import NETWORK_CHALLENGES as NETWORK_CHALLENGES
    from graph_explorer.extract.engines.pages import ResultPage as ResultPage
    from graph_explorer.extract.engines.pages import SearchResult as SearchResult
    from graph_explorer.extract.engines.pages import is_past_challenge as is_past_challenge
    from graph_explorer.extract.engines.pages import read_result_page as read_result_page
    from graph_explorer.extract.engines.paging import ONE_PAGE as ONE_PAGE
    from graph_explorer.extract.engines.paging import NextPageRequest as NextPageRequest
    from graph_explorer.extract.engines.paging import next_page_request as next_page_request
    from graph_explorer.extract.engines.relevance import results_are_unrelated as results_are_unrelated
    from graph_explorer.extract.entities.mention import Mention as Mention
    from graph_explorer.extract.entities.names import find_names as find_names
    from graph_explorer.extract.entities.phones import count_national_phones as count_national_phones
    from graph_explorer.extract.entities.scan import find_mentions as find_mentions
    from graph_explorer.extract.links import Anchor as Anchor
    from graph_explorer.extract.links import anchors_of as anchors_of
    from graph_explorer.extract.links import node_keys_of_address as node_keys_of_address
    from graph_explorer.extract.links import written_anchors as written_anchors
    from graph_explorer.extract.rdap import rdap_contacts as rdap_contacts
    from graph_explorer.extract.rdap import rdap_fields as rdap_fields
    from graph_explorer.extract.rdap import rdap_name_servers as rdap_name_servers
    from graph_explorer.extract.rdap import rdap_registrar_link as rdap_registrar_link
    from graph_explorer.extract.rdap import rdap_truncations as rdap_truncations
    from graph_explorer.extract.structured.claims import structured_claims as structured_claims
    from graph_explorer.extract.trackers import Tracker as Tracker
    from graph_explorer.extract.trackers import read_ads_txt as read_ads_txt
    from graph_explorer.extract.trackers import trackers_in as trackers_in
    from graph_explorer.extract.trackers import trackers_of_page as trackers_of_page
    from graph_explorer.ingest.page_claims import matching_type as matching_type
    from graph_explorer.ingest.page_claims import page_claims as page_claims
    from graph_explorer.ingest.page_claims import type_of as type_of
    from graph_explorer.ingest.pdf.links import pdf_anchors as pdf_anchors
    from graph_explorer.model.decoding import decode as decode
    from graph_explorer.model.domains import registrable_domain as registrable_domain
    from graph_explorer.model.domains import site_of as site_of
    from graph_explorer.model.effort import effort_covers as effort_covers
    from graph_explorer.model.network_log import read_network_log as read_network_log
    from graph_explorer.model.normalise import absolute_url as absolute_url
    from graph_explorer.model.normalise import normalise_domain as normalise_domain
    from graph_explorer.model.normalise import normalise_email as normalise_email
    from graph_explorer.model.normalise import normalise_host as normalise_host
    from graph_explorer.model.normalise import normalise_ip as normalise_ip
    from graph_explorer.model.normalise import normalise_url as normalise_url
    from graph_explorer.model.outcomes import NEEDS_A_PERSON as NEEDS_A_PERSON
    from graph_explorer.model.page_fields import GONE_STATUSES as GONE_STATUSES
    from graph_explorer.model.page_fields import PAGE_FIELDS as PAGE_FIELDS
    from graph_explorer.model.page_fields import PAGE_TOPIC as PAGE_TOPIC
    from graph_explorer.model.page_fields import STALE_FIELDS as STALE_FIELDS
    from graph_explorer.model.page_fields import page_field_name as page_field_name
    from graph_explorer.model.recipe import FOLLOW_FILE as FOLLOW_FILE
    from graph_explorer.model.recipe import About as About
    from graph_explorer.model.recipe import Recipe as Recipe
    from graph_explorer.model.recipe import all_rules as all_rules
    from graph_explorer.model.social import account_at as account_at
    from graph_explorer.recipes.lookup.answer import SiteAnswer as SiteAnswer
    from graph_explorer.recipes.lookup.answer import read_site_answer as read_site_answer
    from graph_explorer.recipes.lookup.entries import EntryMatcher as EntryMatcher
    from graph_explorer.recipes.lookup.entries import SiteEntry as SiteEntry
    from graph_explorer.recipes.lookup.query import SiteQuery as SiteQuery
    from graph_explorer.recipes.lookup.query import lookup_sites as lookup_sites
    from graph_explorer.recipes.lookup.query import site_query as site_query
    from graph_explorer.recipes.reading.about import lost_identifiers as lost_identifiers
    from graph_explorer.recipes.reading.claims import FIELD_TOPIC as FIELD_TOPIC
    from graph_explorer.recipes.reading.claims import field_claims as field_claims
    from graph_explorer.recipes.reading.gaps import reading_gaps as reading_gaps
    from graph_explorer.recipes.reading.page import CapturedPage as CapturedPage
    from graph_explorer.recipes.reading.paging import find_unread_page as find_unread_page
    from graph_explorer.recipes.reading.paging import next_page as next_page
    from graph_explorer.recipes.reading.plan import BY_HAND as BY_HAND
    from graph_explorer.recipes.reading.plan import can_reuse_visit as can_reuse_visit
    from graph_explorer.recipes.reading.plan import plan_request as plan_request
    from graph_explorer.recipes.reading.plan import stops_at_known as stops_at_known
    from graph_explorer.recipes.reading.plan import trim_to_max_items as trim_to_max_items
    from graph_explorer.recipes.reading.plan import with_known_records as with_known_records
    from graph_explorer.recipes.reading.reader import FieldProblem as FieldProblem
    from graph_explorer.recipes.reading.reader import read_fields as read_fields
    from graph_explorer.recipes.reading.reader import refused_response as refused_response
    from graph_explorer.recipes.reading.results import FieldItem as FieldItem
    from graph_explorer.recipes.reading.results import FieldResult as FieldResult
    from graph_explorer.recipes.reading.results import FieldResults as FieldResults
    from graph_explorer.recipes.reading.results import all_field_items as all_field_items
    from graph_explorer.recipes.reading.results import with_followed_fields as with_followed_fields
    from graph_explorer.recipes.reading.review import add_later_page as add_later_page
    from graph_explorer.recipes.reading.review import drop_repeats as drop_repeats
    from graph_explorer.recipes.reading.review import reading_warnings as reading_warnings
    from graph_explorer.recipes.starter_types import newer_starter_notice as newer_starter_notice
    from graph_explorer.resolution.jurisdictions import jurisdiction_code as jurisdiction_code
    from graph_explorer.resolution.matching.names import organization_name as organization_name
    from graph_explorer.resolution.register_numbers import number_in_register as number_in_register
    from graph_explorer.resolution.register_numbers import plain_number as plain_number
    from graph_explorer.resolution.register_numbers import register_of as register_of
else:
    __getattr__, __dir__, __all__ = lazy_exports(__name__)
