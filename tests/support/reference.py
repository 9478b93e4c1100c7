"""Writes docs/reference.md from the commands, enrichers and settings as they are declared."""

from pathlib import Path

import typer

from graph_explorer.cli.main import build_app
from graph_explorer.home.settings import Settings
from graph_explorer.model.params import BrowserParams
from graph_explorer.runs.catalogue import all_enrichers, declared_settings

FILE = Path(__file__).resolve().parents[2] / "docs" / "reference.md"
EXPOSURES = {"offline": "Offline", "third_party": "Asks a third party", "target": "Can contact the target"}


def table(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)


def command_rows(group, prefix):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from command_rows(command, f"{prefix} {name}")
            if not command.invoke_without_command:
                continue
        words = [prefix, name, *(usage(each) for each in command.params if each.name not in ("as_json", "project"))]
        yield [f"`{' '.join(words)}`", command.help.partition("\n")[0]]


def usage(parameter):
    if parameter.param_type_name == "option":
        value = "" if parameter.is_flag else f" {parameter.metavar or parameter.name.upper()}"
        return f"[{parameter.opts[0]}{value}]"
    name = parameter.metavar or parameter.name.upper() + ("..." if parameter.nargs == -1 else "")
    return name if parameter.required or name.startswith("[") else f"[{name}]"


def param_rows(model, leaving_out=()):
    for name, schema in model.model_json_schema().get("properties", {}).items():
        if name not in leaving_out:
            choices = f" ({', '.join(map(str, schema['enum']))})" if "enum" in schema else ""
            yield [f"`{name}`", default(schema.get("default")), schema.get("description", "") + choices]


def default(value):
    return "" if value in (None, "", (), []) else f"`{str(value).lower() if isinstance(value, bool) else value}`"


def reference():
    headings = ["Param", "Default", "Meaning"]
    parts = [
        "# Reference",
        "Made from the code by `python -m tests.support.reference`.",
        "## Commands",
        "`--json` and `--project DIR` work after any command, and `--help` explains its options.",
        table(["Command", "Does"], command_rows(typer.main.get_command(build_app()), "gx")),
        "## Enrichers",
        "An enricher applies to subtypes too. Those marked *browser* also take:",
        table(headings, param_rows(BrowserParams)),
    ]
    for each in all_enrichers()[0]:
        in_browser = issubclass(each.params, BrowserParams)
        facts = f"Applies to {', '.join(each.applies_to)}. {EXPOSURES[each.exposure]}{'; *browser*' * in_browser}."
        rows = list(param_rows(each.params, BrowserParams.model_fields if in_browser else ()))
        parts += [f"### {each.id}", each.description, facts, *([table(headings, rows)] if rows else [])]
    settings = Settings.model_fields.items()
    parts += [
        "## Settings",
        "Each is a line of `config.toml` in the app folder, or a variable, which wins.",
        table(
            ["Setting", "Variable", "Default", "Meaning"],
            ([f"`{name}`", f"`GX_{name.upper()}`", default(each.default), each.description] for name, each in settings),
        ),
        "Enrichers declare these. `gx settings set` and the explorer can also store them.",
        table(
            ["Setting", "Variable", "Default", "Meaning"],
            (
                [f"`{name}`", f"`{each.variable}`", default(each.default), each.description]
                for name, each in declared_settings()[0].items()
            ),
        ),
    ]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    FILE.write_text(reference(), encoding="utf-8")
