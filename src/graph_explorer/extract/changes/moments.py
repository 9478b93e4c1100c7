"""Dates and times in folded text, and whether two of them differ only because time has passed."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

_UNITS = {
    1: r"s|secs?|seconds?|segundos?|secondes?|sekunden?|second[oi]",
    60: r"m|mins?|minutes?|minutos?|minuten|minut[oi]",
    3_600: r"h|hrs?|hours?|horas?|heures?|stunden?|or[ae]",
    86_400: r"d|days?|dias?|jours?|tag(?:e|en)?|giorn[oi]",
    604_800: r"w|weeks?|semanas?|semaines?|wochen?|settiman[ae]",
    2_592_000: r"mo|months?|mes(?:es|e|i)?|mois|monat(?:e|en)?",
    31_536_000: r"y|yrs?|years?|anos?|ans?|jahr(?:e|en)?|ann[oi]",
}
_COUNT = r"(?:\d+ ?|(?:an?|one|a few|un[aeo]?|unos|uma?|eine[mr]?) )"
_SPAN = rf"(?:(?:about|over|almost|less than) )?(?:{_COUNT}(?:{'|'.join(_UNITS.values())})\b(?:,? (?:and )?(?=\d))?)+"
_TIME = r"(?:\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\b\.?)?(?:z\b|[+-]\d\d:?\d\d)?|\d{1,2} ?[ap]\.m\.)"
_MONTH = r"(?:jan|ene|gen|fe[bv]|ma[rayig]|a[pbv]r|ju[nli]|giu|lug|a[uog]|se[pt]|o[ckut]t|nov|d[ei][cz])[a-z]{0,7}\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th|er|\.)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)(?:[a-z]{0,3}day)?|lunes|martes|miercoles|jueves|viernes|sabado|domingo)"
_DATE = (
    rf"(?:{_WEEKDAY},? )?(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{{2,4}}"
    rf"|{_DAY} (?:de |of )?{_MONTH},? (?:de )?\d{{4}}|{_MONTH} {_DAY},? +\d{{4}})"
)
_AT = r"(?:t|,? (?:at |a las |a |um |- )?)"
_PAST = rf"{_SPAN} (?:ago|fa|atras)\b|(?:hace|il y a|vor|ha) {_SPAN}|(?:just now|moments? ago|ahora mismo)\b"
_AHEAD = rf"(?:in|en|dans|em|tra|quedan?|faltan?|noch) {_SPAN}|{_SPAN} (?:left|remaining|to go|restantes?)\b"
_NAMED_DAY = rf"(?:today|yesterday|tomorrow|hoy|ayer|aujourdhui|hier|heute|gestern|hoje|ontem)\b(?:{_AT}{_TIME})?"
MOMENT = re.compile(rf"\b(?:{_PAST}|{_AHEAD}|{_NAMED_DAY}|{_DATE}(?:{_AT}{_TIME})?|{_TIME}(?:,? {_DATE})?|1\d{{9}}\b)")
_RELATIVE = re.compile(rf"{_PAST}|{_AHEAD}|{_NAMED_DAY}")

DEADLINE = re.compile(
    r"\b(?:deadline|clos(?:e|es|ing)\b|due\b|until|expir|ends?\b|submi|opening|opens|starts?\b|hearing|deliver"
    r"|plazo|limite|cierr|venc|hasta|apertura|entrega|cloture|echeance|\w*frist|abgabe|prazo|scadenza)"
)
_CLOCK = re.compile(
    r"\b(?:generat|render|refresh|printed|retrieved|cached|served|updated|modified|as of|timestamp|clock|now\b"
    r"|(?:server|current|local|system|page) (?:time|date)|it is currently|today is|todays date"
    r"|last (?:update|visit|seen|activ|login|check|sync)|actualiza|generad|(?:hora|fecha) (?:actual|oficial)"
    r"|del servidor"
    r"|ultima (?:visita|conexion)|mise? a jour|genere|aktualisiert|stand\b|serverzeit|atualiza|aggiorna)"
)


@dataclass(frozen=True)
class Moment:
    text: str
    label: str  # what stands before it
    seen_at: str

    @property
    def is_relative(self) -> bool:
        return bool(_RELATIVE.fullmatch(self.text))

    def matches(self, later: "Moment") -> bool:
        if self.text == later.text:
            return True
        if all(re.fullmatch(_AHEAD, each.text) for each in (self, later)):
            return _seconds(later.text) <= _seconds(self.text)  # a countdown that rises was extended
        if self.is_relative or later.is_relative:
            return True
        if DEADLINE.search(later.label):
            return False
        return self.is_clock or later.is_clock or (self._is_now and later._is_now)

    @property
    def is_clock(self) -> bool:
        """Its label says so, or it gives seconds, which no appointment does."""
        return bool(_CLOCK.search(self.label) or re.search(r"(?<![+\d-])\d\d?:\d\d:(?!00|59)\d\d", self.text))

    @property
    def _is_now(self) -> bool:
        """Whether it is the time of the capture in some time zone."""
        seen = datetime.fromisoformat(self.seen_at)
        if self.text.isdigit():
            return abs(int(self.text) - seen.timestamp()) < 600
        if date := re.search(_DATE, self.text):
            numbers = set(map(int, re.findall(r"\d+", date[0])))
            days = (seen + timedelta(hours=hours) for hours in (-12, 0, 14))
            named = re.search(_MONTH, date[0])
            return any({day.day, day.year, *([] if named else [day.month])} == numbers for day in days)
        time = re.search(r":(\d\d)", self.text)
        return time is not None and int(time[1]) % 15 != 0 and (seen.minute - int(time[1]) + 1) % 30 <= 3


def _seconds(span: str) -> int:
    return sum(
        size * int(count or 1)
        for size, unit in _UNITS.items()
        for count in re.findall(rf"(?:(\d+) ?|\b(?:an?|one|un[aeo]?) )(?:{unit})\b", span)
    )
