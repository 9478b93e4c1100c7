from collections.abc import AsyncIterator

from pydantic import Field

from graph_explorer import BrowserParams, Claim, Context, Outcome, Subject, TaskError, Value, enricher, message
from graph_explorer.parsers import absolute_url, normalise_url


class LoginParams(BrowserParams):
    url: str | None = Field(default=None, description="The page to log in at. The default is the node's address")


@enricher("browser_login", applies_to=("Account", "Credential"), exposure="target", params=LoginParams)
async def browser_login(node: Subject, params: LoginParams, ctx: Context) -> AsyncIterator[Claim]:
    """Opens a window in which you log in by hand. Closing it saves the login in the browser profile.

    The window is always visible, and timeout_s limits only the opening of its first page.
    """
    url = params.url or node.metadata.get("url") or _address_of_platform(node)
    if not url:
        raise TaskError(Outcome.FAILED, message("extract.no_login_address", node=node.label))
    normalise_url(url)
    saved = await ctx.login(absolute_url(url))
    ctx.say(saved.message)
    yield Value("profile", saved.profile, None)


def _address_of_platform(node: Subject) -> str | None:
    """Only a platform that is a host name, such as `linkedin.com`. A page that gets a password is never guessed."""
    platform = str(node.metadata.get("platform") or node.label.partition(":")[0])
    return platform if "." in platform and not {"@", " "} & set(platform) else None
