"""`gx profile`: logins, and the limits on their use."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from graph_explorer.cli.invocation import Invocation, assignments, command
from graph_explorer.cli.terminal import brief, plural, say, table, warn
from graph_explorer.messages.shell import quote

if TYPE_CHECKING:
    from graph_explorer.operations.logins.profile_views import Profile, ProfileList

app = typer.Typer()
profile = typer.Typer(help="Log in once, and look after the saved logins.", no_args_is_help=True)
app.add_typer(profile, name="profile")
Name = Annotated[str, typer.Argument(help="A profile's name, such as linkedin.")]
_MOST_LOGINS_SHOWN = 20


@command(profile, "login")
def login(
    cli: Invocation,
    name: Name,
    url: Annotated[str, typer.Argument(help="The page to log in at.")],
    timeout: Annotated[float, typer.Option(metavar="S", help="The deadline for opening the page, not for you.")] = 30,
    stealth: Annotated[bool, typer.Option("--stealth", help="Hide the usual marks of automation.")] = False,
) -> None:
    """Open a window to log in by hand. Closing it saves the login."""
    from graph_explorer.operations.logins.profiles import login_profile

    cli.show(login_profile(cli.workspace, name, url, timeout_s=timeout, stealth=stealth), _print_message)


@command(profile, "status")
def status(
    cli: Invocation,
    name: Annotated[str | None, typer.Argument(help="Default: every profile.")] = None,
    check: Annotated[bool, typer.Option("--check", help="Visit the sites to find out.")] = False,
    url: Annotated[str | None, typer.Option(metavar="URL", help="Check by visiting this members-only page.")] = None,
) -> int:
    """Show whether logins are valid, and who is using them."""
    from graph_explorer.operations.logins.profiles import check_profiles, profile_status

    if not (check or url):
        cli.show(profile_status(cli.workspace, name), _print_profiles)
        return 0
    result = check_profiles(cli.workspace, name, url)
    cli.show(result, _print_profiles)
    return 3 if any(each.status == "expired" for each in result.profiles) else int(bool(result.warnings))


@command(profile, "close")
def close(cli: Invocation, name: Name) -> None:
    """Save and close a profile in whichever process holds it."""
    from graph_explorer.operations.logins.profiles import close_profile

    cli.show(close_profile(cli.workspace, name), _print_message)


@command(profile, "set")
def set_(
    cli: Invocation,
    name: Name,
    values: Annotated[list[str], typer.Argument(metavar="K=V...", help="An empty value removes a setting.")],
) -> None:
    """Set a profile's sites, delay_s, max_pages_per_day, proxy or logged_in_if."""
    from graph_explorer.operations.logins.profiles import set_profile

    cli.show(set_profile(cli.workspace, name, assignments(values)), _print_limits)


@command(profile, "import")
def import_(
    cli: Invocation,
    name: Name,
    file: Annotated[Path, typer.Argument(help="A cookies.txt, an extension's JSON or a Playwright storage state.")],
    url: Annotated[str | None, typer.Option(help="A members-only page, at which the login will be checked.")] = None,
) -> None:
    """Merge cookies from a file into a profile."""
    from graph_explorer.operations.logins.profile_files import import_cookies

    cli.show(import_cookies(cli.workspace, name, file, url), _print_message)


@command(profile, "export")
def export(
    cli: Invocation,
    name: Name,
    file: Annotated[Path, typer.Argument(help="NAME.txt for cookies.txt, NAME.json for a Playwright storage state.")],
    format: Annotated[Literal["netscape", "playwright", "extension"] | None, typer.Option()] = None,
) -> None:
    """Write a profile's cookies to a file, which is as good as a password."""
    from graph_explorer.operations.logins.profile_files import export_cookies

    result = export_cookies(cli.workspace, name, file, format)
    cli.show(result, lambda done: say(f"Exported {plural(done.cookie_count, 'cookie')} to {done.path}."))
    warn(result.warnings)


@command(profile, "delete")
def delete(cli: Invocation, name: Name) -> None:
    """Delete a profile's logins and limits for good."""
    from graph_explorer.operations.logins.profiles import delete_profile

    cli.show(delete_profile(cli.workspace, name), lambda done: say(done.message))


def _print_message(result: "Profile") -> None:
    say(result.message)


def _print_limits(result: "Profile") -> None:
    settings = (f"{key}={','.join(value) if key == 'sites' else value}" for key, value in result.limits.items())
    say(f"{result.name}: {'  '.join(settings) or 'no limits'}")


def _print_profiles(result: "ProfileList") -> None:
    if not result.profiles:
        say("There are no profiles yet. `gx profile login NAME URL` makes one.")
        return
    rows = [
        [each.name, each.status, f"{each.cookie_count:,}", brief(each.last_url or "", 70), each.holder or ""]
        for each in result.profiles
    ]
    table(["Profile", "Status", "Cookies", "Last address", "In use by"], rows)
    say()
    for each in result.profiles:
        say(f"{each.name}: {each.why}")
        if each.status == "expired":
            say(f"  Log in again with `gx profile login {quote(each.name)} URL`, then run `gx resume`.")
        if len(result.profiles) == 1 and len(each.logins) > 1:
            table(["Site", "Status", "Why"], ([x.site, x.status, x.why] for x in each.logins[-_MOST_LOGINS_SHOWN:]))
        if each.limits:
            _print_limits(each)
    warn(result.warnings)
