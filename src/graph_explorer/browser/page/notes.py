"""The warnings that are collected during a visit."""

from dataclasses import dataclass, field

from graph_explorer.messages import joined


@dataclass
class VisitNotes:
    """What the person must be told about a visit."""

    warnings: list[str] = field(default_factory=list)
    shortfalls: list[str] = field(default_factory=list)

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)

    def cut_short(self, reason: str | None) -> None:
        if reason and reason not in self.shortfalls:
            self.shortfalls.append(reason)

    @property
    def why_cut_short(self) -> str | None:
        return joined(*self.shortfalls) or None
