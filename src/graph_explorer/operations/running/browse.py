"""Capturing pages by hand, for sites that cannot be read automatically."""

import asyncio
from typing import TYPE_CHECKING

from graph_explorer.home.profiles import Profiles
from graph_explorer.messages import joined, message
from graph_explorer.model.captures import RawVisit
from graph_explorer.model.normalise import absolute_url
from graph_explorer.model.outcomes import SUCCEEDED
from graph_explorer.model.recipe import address_matches, all_rules
from graph_explorer.operations.logins.profile_views import Profile, describe
from graph_explorer.operations.logins.profiles import OpeningTimeout, ProfileName, window_policy
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.running.enriching import record_visit
from graph_explorer.operations.running.runs import Run
from graph_explorer.operations.views import View
from graph_explorer.operations.workspace import Workspace
from graph_explorer.runs.fetching.masking import Mask, secrets_of

if TYPE_CHECKING:
    from graph_explorer.browser.live.viewer import Viewer


class Browsed(View):
    profile: Profile
    runs: list[Run]


@operation(Effect.NETWORK)
def browse(
    workspace: Workspace, /, profile: ProfileName, url: str | None = None, *, timeout_s: OpeningTimeout = 30
) -> Browsed:
    """Opens a window in which Ctrl+Shift+S captures the page on show. Each capture is a run of its own."""
    return workspace.background.call(capture_window(workspace, profile, url, timeout_s=timeout_s))


async def capture_window(
    workspace: Workspace, profile: str, url: str | None, *, timeout_s: float = 30, viewer: "Viewer | None" = None
) -> Browsed:
    """For `workspace.background.submit`. Cancelling it saves and closes the window."""
    from graph_explorer.browser.interactive.hand_capture import CaptureCallbacks

    workspace.types  # noqa: B018 - a mistake in types.yaml is reported before the window opens
    profiles, policy, runs = Profiles(workspace.home), window_policy(workspace, profile, url), []

    def record(visit: RawVisit) -> str:
        run = record_visit(workspace, Mask(secrets_of(profiles, profile), visit.url).visit(visit))
        runs.append(run)
        task = run.tasks[0]
        if task.outcome not in SUCCEEDED:
            return joined(f"{run.id} {task.outcome}:", task.message)
        return message(
            "capture.by_hand", node=task.target.id, type=task.target.type, run=run.id, label=task.target.label
        )

    def responses_for(address: str) -> tuple[str, ...]:
        """A type with no `match` counts too, since the person may have given it to this page."""
        recipes = [each.recipe for each in workspace.types]
        fitting = [each for each in recipes if not each.match or any(address_matches(m, address) for m in each.match)]
        return tuple({rule.response for each in fitting for rule in all_rules(each.fields) if rule.response})

    keeper = CaptureCallbacks(lambda visit: asyncio.to_thread(record, visit), responses_for)
    start, pool = None if url is None else absolute_url(url), workspace.background.browsers()
    await pool.browse(profile, start, keeper, timeout_s=timeout_s, policy=policy, viewer=viewer)
    return Browsed(profile=describe(profiles, profile), runs=runs)
