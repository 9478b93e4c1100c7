"""The addresses that may be asked for at all."""

from urllib.parse import urlsplit

from graph_explorer.messages import joined, message
from graph_explorer.model.errors import InputError, TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.net.addresses import authority, endpoint_of


class DroppedConnectionError(TaskError):
    """The server hung up before it had answered, which another try may cure."""

    def __init__(self, text: str) -> None:
        super().__init__(Outcome.FAILED, text)


def as_dialled(url: str) -> str:
    """Returns `url` with its host spelled as the policy checks it. Only http and https are accepted."""
    if not url.lower().startswith(("http://", "https://")):
        raise TaskError(Outcome.REFUSED, message("network.not_web", url=url[:200]))
    try:
        return urlsplit(url)._replace(netloc=authority(*endpoint_of(url))).geturl()
    except (InputError, ValueError) as error:
        raise TaskError(Outcome.FAILED, joined(str(error), message("fetch.check_address"))) from error
