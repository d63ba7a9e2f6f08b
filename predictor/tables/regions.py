"""A text's regions, and which of its words are critical."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, repeat
from typing import NamedTuple

import regex

from predictor.result import Result
from predictor.tables.cells import name_key, parse_number, short_label
from predictor.tables.columns.roles import TARGETS, role_of
from predictor.tables.columns.target_columns import NO, YES
from predictor.tables.entries import Entries
from predictor.tables.passages import Entry

WHOLE_TEXT = "whole text"
AROUND_A_TARGET = ("start", "pre-critical", "critical", "spillover", "end")
"""The regions of a text that has a critical word, and no regions of its own."""

_NOT_FOUND = "The critical word or region is not in this text."
_TWICE = "The critical word is in this text more than once. A column with its number would help."
_DISAGREE = "The critical word is not at the place that its number gives."


class Region(NamedTuple):
    name: str
    words: Sequence[int]


def named_segments(entries: Entries, entry: Entry) -> Iterable[tuple[int, str]]:
    """Each of a row's segments with the name of its region, which is empty if there are none."""
    names: Iterable[str] = repeat("")
    if entries.columns["region"]:
        names = repeat(entries.label(entry, "region"))
    elif len(entries.columns["text"]) > 1:
        names = (short_label(entries.table.header[n]) for n in entries.columns["text"])
    elif entries.reading.has_areas and entries.columns["position"]:
        names = repeat(entries.label(entry, "position"))
    elif entries.reading.has_areas or (not entries.by_word and len(entry.own) > 1):
        names = (str(segment + 1) for segment in entry.segments)
    return zip(entry.segments, names, strict=False)


def marks_critical(entries: Entries) -> bool:
    return bool(entries.reading.critical_region) or any(entries.columns[role] for role in TARGETS)


@dataclass
class Marking:
    """What the rows of one text say of its regions, and of its critical part."""

    names: dict[int, str] = field(default_factory=dict)
    """The region of each segment."""
    flagged: set[int] = field(default_factory=set)
    """The segments whose own rows mark them as critical."""
    word: str = ""
    position: float | None = None
    """The critical word's number, from 0."""
    region: str = ""

    def add(self, entries: Entries, entry: Entry) -> "Marking":
        self.names.update(named_segments(entries, entry))
        self.region = entries.reading.critical_region
        if not marks_critical(entries):
            return self
        word, number, region = (entries.label(entry, role) for role in TARGETS)
        place = entries.label(entry, "position") if entries.are_parts else ""
        self.region = self.region or region
        if place and not any(self.names.values()):  # Each area is then a region.
            number, self.region = number or self.region, ""
        if entries.are_parts and word.casefold() in YES | NO:
            self.flagged.update(entry.segments if word.casefold() in YES else ())
        else:
            self.word = word or self.word
        if place and number:
            self.flagged.update(entry.segments if number == place else ())
        elif (value := parse_number(number)) is not None:
            self.position = value - entries.reading.first_word
        return self

    def named_regions(self, result: Result) -> list[Region]:
        """The regions that the table gives, in order. One may have no words."""
        regions: dict[str, list[int]] = defaultdict(list)
        for segment, name in sorted(self.names.items()):
            if name:
                regions[name] += result.words_in(segment, segment + 1)
        return [Region(*region) for region in regions.items()]

    def critical_words(self, result: Result) -> tuple[Sequence[int], str]:
        """The critical words, or why the mark finds none. Without a mark, both are empty."""
        count = len(result["text"])
        if self.flagged:
            return [n for it in sorted(self.flagged) for n in result.words_in(it, it + 1)], ""
        if self.word:
            found = _occurrences(result["text"], self.word)
            if found and self.position is not None:
                found = [words for words in found if self.position in words]
                if not found:
                    return (), _DISAGREE
            return (found[0], "") if len(found) == 1 else ((), _TWICE if found else _NOT_FOUND)
        if self.position is not None:
            return ([int(self.position)], "") if self.position in range(count) else ((), _NOT_FOUND)
        regions = self.named_regions(result)
        if not self.region:
            return next((it.words for it in regions if _is_critical_name(it.name)), ()), ""
        wanted = name_key(self.region)
        named = [it for it in regions if name_key(it.name) == wanted] or [
            it for it in regions if regex.sub(r"^\D+", "", it.name) == wanted
        ]
        if not named and wanted.isdecimal() and not any(it.name.isdecimal() for it in regions):
            named = [it for number, it in enumerate(regions, 1) if str(number) == wanted]
        return (named[0].words, "") if named and named[0].words else ((), _NOT_FOUND)

    def regions(self, result: Result, critical: Sequence[int]) -> list[Region]:
        """The table's regions, or else those around the critical words, or else the whole text."""
        if regions := self.named_regions(result):
            return regions
        words = range(len(result["text"]))
        if not critical:
            return [Region(WHOLE_TEXT, words)]
        first, stop = critical[0], critical[-1] + 1
        before = max(first - 1, 0)
        parts = words[:before], words[before:first], words[first:stop], words[stop:][:1]
        return list(map(Region, AROUND_A_TARGET, [*parts, words[stop + 1 :]]))


def _is_critical_name(name: str) -> bool:
    return role_of(name) in ("target", "target_region")


def _occurrences(words: Sequence[str], target: str) -> list[range]:
    """The runs of words that are a target, whatever their case and punctuation.

    Failing whole words, a word that starts with it counts, such as `horse's`, or any in Chinese.
    """
    keys, wanted = list(map(name_key, words)), name_key(target)
    owners = [number for number, key in enumerate(keys) for _ in key]
    edges = set(accumulate(map(len, keys), initial=0))
    spans = [
        it.span() for it in regex.finditer(regex.escape(wanted), "".join(keys), overlapped=True)
    ]
    whole = [(start, end) for start, end in spans if start in edges and end in edges]
    is_unspaced = bool(regex.match(r"\p{Han}", wanted))
    partly = [(start, end) for start, end in spans if start in edges or is_unspaced]
    return [range(owners[a], owners[b - 1] + 1) for a, b in (whole or partly if wanted else ())]
