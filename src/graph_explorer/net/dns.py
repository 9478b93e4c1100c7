"""Questions to a DNS server."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from graph_explorer.messages import message
from graph_explorer.model.captures import Part
from graph_explorer.model.errors import InputError, TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.net.host_patterns import HostPattern

if TYPE_CHECKING:
    from dns.asyncresolver import Resolver

DNS_TIMEOUT_S = 10


@dataclass(frozen=True, kw_only=True)
class RawDnsAnswer:
    name_exists: bool
    records: tuple[str, ...]  # each as in a zone file, without name, class or type
    part: Part  # the server's reply, as `dig` would print it


async def query(name: str, record_type: str, server: str | None) -> RawDnsAnswer:
    """Asks `server`, or the system's. A server that fails is an error, never an answer with no records."""
    import dns.exception
    import dns.resolver

    try:
        answer = await _resolver(server).resolve(name, record_type, raise_on_no_answer=False, search=False)
    except dns.resolver.NXDOMAIN as missing:
        exists, records, reply = False, [], next(iter(missing.kwargs["responses"].values()))
    except dns.exception.DNSException as error:
        outcome = Outcome.TIMEOUT if isinstance(error, dns.exception.Timeout) else Outcome.FAILED
        cause = str(error).rstrip(".")
        raise TaskError(outcome, message("network.dns_failed", type=record_type, name=name, cause=cause)) from error
    else:
        exists, records, reply = True, [each.to_text() for each in answer.rrset or ()], answer.response
    url = f"dns:{name}?type={record_type}"
    part = Part(kind="response", url=url, data=f"{reply.to_text()}\n".encode(), media_type="text/plain")
    return RawDnsAnswer(name_exists=exists, records=tuple(sorted(records)), part=part)


def server_address(server: str) -> tuple[str, int]:
    mistake = InputError(message("network.bad_dns_server", server=server))
    try:
        pattern = HostPattern.parse(server)
    except InputError as error:
        raise mistake from error
    if pattern.network is None or pattern.network.num_addresses > 1:
        raise mistake
    return str(pattern.network.network_address), pattern.port or 53


def _resolver(server: str | None) -> "Resolver":
    from dns.asyncresolver import Resolver

    resolver = Resolver(configure=server is None)
    if server is not None:
        address, resolver.port = server_address(server)
        resolver.nameservers = [address]
    resolver.lifetime = DNS_TIMEOUT_S
    resolver.use_edns(0, payload=1232)
    return resolver
