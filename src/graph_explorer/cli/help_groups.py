"""The headings of `gx --help`. A new command is added to one of them."""

from typing import Any

from typer.core import TyperGroup

COMMAND_GROUPS = {
    "Get started": "demo serve init doctor",
    "Bring data in": "add paste import ingest",
    "Collect from the web": "run enrichers playbook browse profile types engines settings",
    "Search and read": "find nodes show",
    "Find connections": "path shared owners",
    "Match and screen names": "duplicates compare merge unmerge lists screen review",
    "Edit the graph": "set tag note link delete purge",
    "Follow changes": "timeline history diff watch alerts",
    "Manage runs": "runs skipped resume cancel undo redo",
    "Publish and verify": "draft report export verify",
    "Work with assistants and other machines": "echo mcp worker",
}


class GroupedHelp(TyperGroup):
    """Typer's own panels need Rich, which is slow to import."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        groups = {heading: names.split() for heading, names in COMMAND_GROUPS.items()}
        groups["Other commands"] = sorted(set(self.commands).difference(*groups.values()))
        for heading, names in groups.items():
            rows = [
                (name.ljust(width), self.commands[name].get_short_help_str(formatter.width - 6 - width))
                for name in names
                if name in self.commands
            ]
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows)
