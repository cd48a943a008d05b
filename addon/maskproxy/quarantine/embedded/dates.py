"""Finds the dates written in a text.

Only a date with its day, month and year counts. "Friday" or "3 May" would need a guess.
"""

import calendar
import datetime
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

from maskproxy.quarantine.embedded.numerals import ORDINALS

_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {name[:3]: number for number, name in enumerate(_MONTH_NAMES.split(), 1)}
_MONTH = rf"(?P<month>{'|'.join([*_MONTH_NAMES.split(), 'sept', *_MONTHS])})\.?"
_ORDINAL = "|".join(name.replace("-", "[- ]") for name in sorted(ORDINALS, key=len, reverse=True))
_DAY = rf"(?P<day>\d\d?|{_ORDINAL})(?:st|nd|rd|th)?"
_LAST_DAY = r"(?:\s?(?:-|\u2013|to|and)\s?(?P<last>\d\d?)(?:st|nd|rd|th)?)?"
_CLOCK = r"(?: \d\d:\d\d:\d\d(?: [a-z]{3,4})?)?"
_FORMS = [
    re.compile(rf"(?<!\w)(?<!\d[./]){form}(?!\d|[./]\d)", re.IGNORECASE)
    for form in (
        r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
        r"(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark)(?P<year>\d{4})",
        r"(?P<first>\d\d?)(?P<mark>/)(?P<second>\d\d?)/(?P<year>\d\d)",
        rf"{_DAY}{_LAST_DAY}(?:\.?\s|\s(?:day\s)?of\s|[-/])?{_MONTH},?[-/\s]?(?P<year>\d{{4}})",
        rf"(?P<day>\d\d?)-{_MONTH}-(?P<year>\d\d)",
        rf"{_MONTH}[-\s](?:the\s)?{_DAY}{_LAST_DAY}{_CLOCK}(?:,\s?|[-\s]|\sof\s)(?P<year>\d{{4}})",
        rf"(?P<year>\d{{4}})[-\s]{_MONTH}[-\s]{_DAY}",
    )
]
_YEARLESS = [
    re.compile(rf"\b{form}\b", re.IGNORECASE)
    for form in (rf"{_DAY}\s(?:of\s)?{_MONTH}", rf"{_MONTH}\s(?:the\s)?{_DAY}")
]
_RANGE = re.compile(r" ?(?:-|\u2013|to|and|until|through) ?(?:\w+day,? )?")
# Two-digit years as POSIX reads them.
_FIRST_SHORT_YEAR = 1969


@dataclass(frozen=True, slots=True)
class DateMention:
    start: int
    end: int
    # None when the text doesn't settle it: no year, or a 03/04/2025 that reads both ways.
    value: str | None


def dates_in(text: str) -> list[DateMention]:
    """Every mention of a day, in order. A range such as "3-5 May 2025" gives two."""
    matches: list[re.Match[str]] = []
    taken = bytearray(len(text))
    for form in _FORMS + _YEARLESS:
        for match in form.finditer(text):
            if not any(taken[match.start() : match.end()]):
                taken[match.start() : match.end()] = b"\1" * len(match[0])
                matches.append(match)
    matches.sort(key=lambda match: match.start())
    orders = {order for match in matches if (order := _evident_order(match))}
    order = orders.pop() if len(orders) == 1 else None
    mentions: list[DateMention] = []
    for match, following in itertools.zip_longest(matches, matches[1:]):
        mentions += _mentions(match, order, _shared_year(match, following))
    return mentions


def spell_dates(text: str) -> str:
    """Write every date as the model knows it best: "March 5, 2024"."""
    parts, done = [], 0
    for date in dates_in(text):
        if date.value:
            parts += [text[done : date.start], " ", _spell(date.value), " "]
            done = date.end
    return re.sub(r" +(?=[ .,;])", "", "".join([*parts, text[done:]])).strip()


def _spell(value: str) -> str:
    day = datetime.date.fromisoformat(value)
    return f"{_MONTH_NAMES.split()[day.month - 1].title()} {day.day}, {day.year}"


def _evident_order(match: re.Match[str]) -> tuple[str, str] | None:
    """The groups that hold the month and the day, if a numeric date can be read only one way."""
    if "first" not in match.re.groupindex:
        return None
    if int(match["first"]) > calendar.DECEMBER or match["mark"] == ".":
        return "second", "first"
    return ("first", "second") if int(match["second"]) > calendar.DECEMBER else None


def _shared_year(match: re.Match[str], following: re.Match[str] | None) -> dict[str, str]:
    """In "from March 3 to April 7, 2025", the year that the first date leaves to the second."""
    if following and _RANGE.fullmatch(match.string, match.end(), following.start()):
        first, second = match.groupdict(), following.groupdict()
        months = [_MONTHS.get(each.get("month", "")[:3].casefold(), 0) for each in (first, second)]
        if "year" in second and 0 < months[0] <= months[1]:
            return {"year": second["year"]}
    return {}


def _mentions(
    match: re.Match[str], usual_order: tuple[str, str] | None, defaults: dict[str, str]
) -> Iterator[DateMention]:
    parts = defaults | match.groupdict()
    order: tuple[str, str] | None = ("month", "day")
    if "first" in parts:
        is_symmetric = int(parts["first"]) == int(parts["second"])
        order = ("first", "second") if is_symmetric else _evident_order(match) or usual_order
    if order is None or "year" not in parts:
        yield DateMention(*match.span(), None)
        return
    month, day = (parts[name] for name in order)
    if parts.get("last"):
        middle = match.start("last")
        yield DateMention(match.start(), match.end("day"), _date(parts["year"], month, day))
        yield DateMention(middle, match.end(), _date(parts["year"], month, parts["last"]))
    else:
        yield DateMention(*match.span(), _date(parts["year"], month, day))


def _date(year: str, month: str, day: str) -> str | None:
    full_year = int(year)
    if len(year) == 2:
        full_year = _FIRST_SHORT_YEAR + (full_year - _FIRST_SHORT_YEAR) % 100
    try:
        return datetime.date(
            full_year,
            _MONTHS.get(month[:3].casefold()) or int(month),
            ORDINALS.get(day.casefold().replace(" ", "-")) or int(day),
        ).isoformat()
    except ValueError:
        return None
