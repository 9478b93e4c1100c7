"""Reading a playbook's file."""

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any

from graph_explorer.home.yaml_names import passed_over, yaml_stem
from graph_explorer.messages import joined, message
from graph_explorer.model.errors import InputError, suggestion
from graph_explorer.model.types import Types
from graph_explorer.recipes.language.entries import MAX_BYTES, YamlEntry, decode, read_documents
from graph_explorer.runs.catalogue import checked_params, find_enricher

START, PREVIOUS = "start", "previous"
DEFAULT_BUDGET, MAX_BUDGET, MAX_DEPTH, MAX_STEPS = 200, 200_000, 10, 100


@dataclass(frozen=True, kw_only=True)
class PlaybookStep:
    """A step is plain JSON data, because a run stores its playbook in order to resume with the same steps."""

    enricher: str
    name: str
    params: dict[str, Any]
    over: list[str]
    types: list[str]
    match: list[str]
    exclude: list[str]
    same_site: bool | None
    limit: int | None
    include: list[str] = field(default_factory=list)  # `owners` and `officers` of the nodes that it is offered
    optional: bool = False  # it is left out when its enricher lacks a required setting


@dataclass(frozen=True, kw_only=True)
class Playbook:
    name: str
    description: str
    depth: int
    budget: int
    steps: list[PlaybookStep]
    imports: bool = False  # a file of targets is imported, so that its other columns become their fields

    @property
    def applies_to(self) -> list[str]:
        first = [self.steps[0], *(step for step in self.steps if START in step.over)]
        takes = (["Organization"] if step.include else find_enricher(step.enricher).applies_to for step in first)
        return list(dict.fromkeys(name for names in takes for name in names))


def playbook_files(project_folder: Path, warn: Callable[[str], None] = lambda warning: None) -> dict[str, Path]:
    """Returns the files by their names in lower case. A project's own playbook replaces a shipped one of its name."""
    shipped = {file.stem: file for file in sorted(Path(str(files(__package__) / "shipped")).glob("*.yaml"))}
    own: dict[str, Path] = {}
    found = project_folder.glob("[Pp][Ll][Aa][Yy][Bb][Oo][Oo][Kk][Ss]/[!.]*")
    for file in sorted(found, key=lambda each: (each.suffix != ".yaml", each)):
        if (stem := yaml_stem(file.name)) is None:
            if file.is_file() and file.suffix.lower() != ".md":
                warn(message("playbook.wrong_extension", file=file))
        elif (first := own.setdefault(stem.lower(), file)) != file:
            warn(passed_over(file, first))
    return shipped | own


def find_playbook(project_folder: Path, name: str) -> Path:
    known = playbook_files(project_folder)
    if (wanted := (yaml_stem(name) or name).lower()) not in known:
        hint = suggestion(name, known) or message("playbook.choices", names=known)
        raise InputError(joined(message("playbook.unknown", name=name, folder=project_folder / "playbooks"), hint))
    return known[wanted]


def read_playbook(file: Path, types: Types) -> Playbook:
    try:
        with file.open("rb") as stream:
            text = decode(stream.read(MAX_BYTES + 1), str(file))
    except OSError as error:
        raise InputError(message("playbook.unreadable", file=file, cause=error.strerror)) from error
    documents = [each for each in read_documents(text, str(file)) if not each.is_empty]
    if len(documents) != 1 or not documents[0].is_mapping:
        raise InputError(message("playbook.not_one_document", file=file))
    given = documents[0].mapping(("description", "depth", "budget", "imports", "steps"))
    if "steps" not in given or not 1 <= len(given["steps"].items()) <= MAX_STEPS:
        documents[0].fail(message("playbook.needs_steps", limit=MAX_STEPS))
    steps: list[PlaybookStep] = []
    for entry in given["steps"].items():
        steps.append(_read_step(entry, [step.name for step in steps], types))
    return Playbook(
        name=yaml_stem(file.name) or file.stem,
        description=given["description"].text().strip() if "description" in given else "",
        depth=given["depth"].number(MAX_DEPTH) if "depth" in given else 1,
        budget=given["budget"].number(MAX_BUDGET) if "budget" in given else DEFAULT_BUDGET,
        steps=steps,
        imports="imports" in given and given["imports"].flag(),
    )


def _read_step(entry: YamlEntry, earlier: list[str], types: Types) -> PlaybookStep:
    keys = ("run", "name", "params", "over", "include", "types", "match", "exclude", "same_site", "limit", "optional")
    given = entry.mapping(keys) if entry.is_mapping else {"run": entry}
    if "run" not in given:
        entry.fail(message("playbook.needs_run"))
    params = {name: each.data() for name, each in given["params"].mapping().items()} if "params" in given else {}
    enricher_id = given["run"].text()
    try:
        checked_params(find_enricher(enricher_id), params)
    except InputError as error:
        given["run"].fail(str(error))
    name = given["name"].text() if "name" in given else f"step {len(earlier) + 1}"
    if name in (START, PREVIOUS, *earlier):
        given["name"].fail(message("playbook.name_taken", name=name))

    def listed(key: str) -> list[YamlEntry]:
        return given[key].items() if key in given else []

    return PlaybookStep(
        enricher=enricher_id,
        name=name,
        params=params,
        over=[each.choice((START, PREVIOUS, *earlier)) for each in listed("over")] or [PREVIOUS],
        types=[each.choice([kind.name for kind in types]) for each in listed("types")],
        match=[each.text() for each in listed("match")],
        exclude=[each.text() for each in listed("exclude")],
        same_site=given["same_site"].flag() if "same_site" in given else None,
        limit=given["limit"].number(MAX_BUDGET) if "limit" in given else None,
        include=[each.choice(("owners", "officers")) for each in listed("include")],
        optional="optional" in given and given["optional"].flag(),
    )
