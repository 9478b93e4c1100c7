"""Sending the alerts that wait to be delivered. One that fails goes on waiting, for each destination by itself."""

from typing import Any

from graph_explorer.extract.changes.noise import labelled_parts
from graph_explorer.home.watch_destinations import WatchDestinations
from graph_explorer.messages import joined, message
from graph_explorer.model.errors import GxError, InputError
from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.watching.alerts import headline
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store.alerts import AlertRow
from graph_explorer.store.watches import WatchRow

_TITLE = "graph_explorer"
_MOST_QUOTED, _MOST_QUOTED_CHARS = 10, 300


class NotificationTest(ViewWithMessages):
    message: Text


@operation(Effect.NETWORK)
def send_test_notification(workspace: Workspace, /, name: str) -> NotificationTest:
    """Sends a test message to each address of a watch, and fails if one is not delivered."""
    from graph_explorer.net.notifications import service_of

    watch = workspace.store.watches.named(name)
    urls = list(WatchDestinations(workspace.home).of(watch.uid).values())
    if not urls:
        raise InputError(message("watch.no_destination", name=watch.name))
    sent = _send(workspace, [(url, message("watch.test", name=watch.name)) for url in urls])
    if failed := [service_of(url) for url, delivered in zip(urls, sent, strict=True) if not delivered]:
        raise GxError(message("watch.not_delivered", name=watch.name, service=failed))
    return NotificationTest(message=message("watch.test_sent", services=list(map(service_of, urls))))


def deliver(workspace: Workspace, watch: WatchRow) -> list[str]:
    """Each destination gets one message with all the alerts that it lacks. Returns a warning for each that failed."""
    store = workspace.store
    if not store.alerts.waiting(watch.uid):
        return []
    from graph_explorer.net.notifications import service_of

    with store.watches.lock("notifying"):
        waiting, urls = store.alerts.waiting(watch.uid), WatchDestinations(workspace.home).of(watch.uid)
        lacking = {label: own for label in urls if (own := [each for each in waiting if label not in each.delivered])}
        bodies = ["\n".join(_body(workspace, watch, each) for each in own) for own in lacking.values()]
        sent = _send(workspace, [(urls[label], body) for label, body in zip(lacking, bodies, strict=True)])
        failed = [label for label, delivered in zip(lacking, sent, strict=True) if not delivered]
        for alert in waiting if urls else ():
            done = [label for label in urls if label in alert.delivered or label not in failed]
            store.alerts.note_delivery(alert.id, done, waiting=len(done) < len(urls))
    failures = (message("watch.not_delivered", name=watch.name, service=service_of(urls[each])) for each in failed)
    return [joined(each, message("watch.will_retry")) for each in failures]


def _send(workspace: Workspace, messages: list[tuple[str, str]]) -> list[bool]:
    from graph_explorer.net.notifications import send_notifications

    titled = [(url, _TITLE, body) for url, body in messages]
    return workspace.background.call(send_notifications(workspace.runner.policy(), titled)) if titled else []


def _body(workspace: Workspace, watch: WatchRow, alert: AlertRow) -> str:
    is_bare = alert.kind == "cannot_see" and not watch.options.get("content")  # its explanation can name addresses
    text = headline(watch.name, alert.kind, alert.totals, alert.causes) if is_bare else alert.message
    lines = [f"{text} (a{alert.id})"]
    for change in workspace.store.alerts.changes(alert.id, _MOST_QUOTED) if watch.options.get("content") else ():
        lines.append(f"- {change['change']} {change['field']}: {_quoted(change['before'], change['after'])}")
    return "\n".join(lines)


def _quoted(before: Any, after: Any) -> str:
    """Of an edited record, the first field, which usually names it, and the fields that differ."""
    if isinstance(before, dict) and isinstance(after, dict):
        names = [name for at, name in enumerate(before | after) if not at or before.get(name) != after.get(name)]
        before, after = ({name: each.get(name) for name in names} for each in (before, after))
    texts = (
        ", ".join(text for _, text in labelled_parts("", each) if text) for each in (before, after) if each is not None
    )
    return " → ".join(" ".join(each.split())[:_MOST_QUOTED_CHARS] for each in texts)
