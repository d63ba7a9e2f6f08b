"""Compares a design as a reviewer would: what else differs between the conditions of its items."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations, takewhile
from statistics import fmean
from typing import Any, NamedTuple

from predictor.runtime.supervision import interruptible
from predictor.tables.cells import name_key
from predictor.tables.design import Design, Measured, Stimulus, margin, measure
from predictor.tables.regions import Region
from predictor.tables.table import Records

_CRITICAL, _BEFORE, _DIFFERING = "critical", "before critical", "differing words"
_MOST_CONDITIONS = 32


class Property(NamedTuple):
    value: Callable[[Measured], float | None]
    unit: str
    by_item: float
    """The difference from which an item is flagged."""
    over_items: float
    """The mean difference from which a design is flagged, if it is reliable too."""


_PROPERTIES = {
    "length": Property(lambda it: it.letters, "letters", 1, 0.5),
    "frequency": Property(lambda it: it.zipf, "Zipf", 0.3, 0.3),
    "surprisal": Property(lambda it: it.surprisal, "bits", 3, 1),
    "position": Property(lambda it: it.position or None, "words", 1, 0.5),
}


class _Contrast(NamedTuple):
    """Two levels that are compared at one place in the texts."""

    factors: tuple[str, ...]
    first: str
    second: str
    place: str


class Review:
    """The differences between a design's conditions: by item, and over items."""

    def __init__(self, design: Design, intended: Mapping[str, Sequence[str]]) -> None:
        self.design, self.intended = design, intended
        self.left_out: dict[str, list[str]] = defaultdict(list)
        """The items that were not checked, or not soundly, by the reason."""
        self._paired: dict[_Contrast, dict[str, list[tuple[Measured, Measured]]]] = {}
        self.checked: set[str] = set()
        self.items: dict[str, list[Stimulus]] = defaultdict(list)
        self._ranks: dict[tuple[str, ...], int] = {}
        for stimulus in design.stimuli if design.factors else ():
            self.items[stimulus.item].append(stimulus)
            self._ranks.setdefault(stimulus.levels, len(self._ranks))
        self.has_critical = design.is_marked or any(it.critical for it in design.stimuli)
        self.left_out["a text could not be scored"] = sorted(design.unscored)
        for item, stimuli in interruptible(self.items.items()):
            self._compare(item, sorted(stimuli, key=lambda it: self._ranks[it.levels]))
        self.confounds = self._by_item()
        self.balance = list(self._over_items())

    def _compare(self, item: str, stimuli: list[Stimulus]) -> None:
        if reason := self._obstacle(stimuli):
            self.left_out[reason].append(item)
            return
        if len({it.levels for it in stimuli}) < len(stimuli):
            reason = (
                "different texts share one condition and are pooled, so a factor may be missing"
            )
            self.left_out[reason].append(item)
        self.checked.add(item)
        pairs = [(a, b, _differing(a.levels, b.levels)) for a, b in combinations(stimuli, 2)]
        kinds = {frozenset(differing) for _, _, differing in pairs if differing}
        # Only conditions that differ in as few factors as any do show what those factors change.
        least = {kind for kind in kinds if not any(other < kind for other in kinds)}
        for a, b, differing in pairs:
            if frozenset(differing) in least:
                factors = tuple(self.design.factors[n] for n in differing)
                levels = [" / ".join(it.levels[n] for n in differing) for it in (a, b)]
                for place, *pair in self._places(a, b):
                    is_reversed = _Contrast(factors, levels[1], levels[0], place) in self._paired
                    order = slice(None, None, -1 if is_reversed else 1)
                    contrast = _Contrast(factors, levels[order][0], levels[order][1], place)
                    by_item = self._paired.setdefault(contrast, defaultdict(list))
                    by_item[item].append((pair[order][0], pair[order][1]))

    def _obstacle(self, stimuli: list[Stimulus]) -> str:
        if len({it.levels for it in stimuli}) < 2:
            return "only one condition is there"
        if len({tuple(it.text for it in its.regions) for its in stimuli}) == 1:
            return "all conditions have the same text"
        if len(stimuli) > _MOST_CONDITIONS:
            return f"there are over {_MOST_CONDITIONS} versions"
        if self.has_critical and not all(it.critical for it in stimuli):
            return "the critical word or region is not marked, not in the text, or in it twice"
        names = [[region.name for region in it.regions] for it in stimuli]
        is_numbered = not self.has_critical and self.design.numbers_regions
        if is_numbered and any(its != names[0] for its in names):
            return "the conditions have different numbers of regions, which would not line up"
        return ""

    def _places(self, a: Stimulus, b: Stimulus) -> Iterator[tuple[str, Measured, Measured]]:
        """The regions of two stimuli that are compared."""
        if a.critical and b.critical and a.before and b.before:
            yield _BEFORE, a.before, b.before
            yield _CRITICAL, a.critical, b.critical
        elif a.result and b.result:
            first, second = a.result["text"], b.result["text"]
            start = _alike(first, second)
            end = _alike(first[start:][::-1], second[start:][::-1])
            ours, theirs = (
                Region(_DIFFERING, range(start, len(it) - end)) for it in (first, second)
            )
            yield _DIFFERING, next(measure(a.result, [ours])), next(measure(b.result, [theirs]))
        else:
            ours_by_name, theirs_by_name = ({r.name: r for r in it.regions} for it in (a, b))
            for name in ours_by_name | theirs_by_name:
                yield (
                    name,
                    ours_by_name.get(name, Measured.empty(name)),
                    theirs_by_name.get(name, Measured.empty(name)),
                )

    def _is_intended(self, contrast: _Contrast, name: str, region: str) -> bool:
        """Whether a difference is meant. A rarer word is less expected too."""
        names = (name, "frequency") if name == "surprisal" else (name,)
        changes = (it.partition("@") for f in contrast.factors for it in self.intended.get(f, ()))
        here = name_key(region), name_key(contrast.place)
        return any(
            changed in names and (name_key(where) in here if where else contrast.place != _BEFORE)
            for changed, _, where in changes
        )

    def _by_item(self) -> Records:
        """The regions of an item whose conditions differ in a way that is not intended."""
        flags = defaultdict(list)
        for contrast, by_item in interruptible(self._paired.items()):
            for item, pairs in by_item.items():
                for a, b in pairs:
                    found = [n for n in _flags(a, b) if not self._is_intended(contrast, n, a.name)]
                    if found:
                        flags[item, contrast.place].append((contrast.factors, a, b, found))
        records = []
        for (item, _), its in interruptible(flags.items()):
            pairs = [(a, b) for _, a, b, _ in its]
            names = [name for name in _PROPERTIES if any(name in found for *_, found in its)]
            apart = {name: _most_apart(pairs, it.value) for name, it in _PROPERTIES.items()}
            records.append(
                {
                    "item": item,
                    "region": " / ".join(dict.fromkeys(it.name for pair in pairs for it in pair)),
                    "differs_in": " and ".join(names),
                    "letters_apart": apart["length"],
                    "zipf_apart": apart["frequency"],
                    "expected_ms_apart": _most_apart(pairs, lambda it: it.expected_ms),
                    "texts": " | ".join(dict.fromkeys(it.text for pair in pairs for it in pair))[
                        :500
                    ],
                    "bits_apart": apart["surprisal"],
                    "words_apart": apart["position"],
                    "factor": ", ".join(dict.fromkeys(f for factors, *_ in its for f in factors)),
                }
            )
        return sorted(records, key=lambda record: -record["expected_ms_apart"])

    def _over_items(self) -> Iterator[dict[str, Any]]:
        """Each property's mean difference between two levels: within items, or else between."""
        for contrast, by_item in interruptible(self._paired.items()):
            region = next(iter(by_item.values()))[0][0].name
            for name, it in _PROPERTIES.items():
                values = [_differences(pairs, it.value) for pairs in by_item.values()]
                if differences := [fmean(its) for its in values if its]:
                    yield self._balance(contrast, name, region, fmean(differences), [differences])
        for contrast, groups in () if self._paired else self._unpaired():
            for name, it in _PROPERTIES.items():
                samples = [[v for v in map(it.value, its) if v is not None] for its in groups]
                if all(samples):
                    difference = fmean(samples[1]) - fmean(samples[0])
                    yield self._balance(contrast, name, groups[0][0].name, difference, samples)

    def _unpaired(self) -> Iterator[tuple[_Contrast, list[list[Measured]]]]:
        """The regions of each two levels, in a design whose items each have one condition."""
        stimuli = [its[0] for its in self.items.values() if len(its) == 1]
        for number, factor in enumerate(self.design.factors):
            places: dict[str, dict[str, list[Measured]]] = defaultdict(lambda: defaultdict(list))
            for it in stimuli:
                compared = {region.name: region for region in it.regions if not self.has_critical}
                if it.before and it.critical:
                    compared = {_BEFORE: it.before, _CRITICAL: it.critical}
                for place, region in compared.items():
                    places[place][it.levels[number]].append(region)
            for place, levels in places.items():
                for first, second in combinations(
                    levels if len(levels) <= _MOST_CONDITIONS else (), 2
                ):
                    yield (
                        _Contrast((factor,), first, second, place),
                        [levels[first], levels[second]],
                    )

    def _balance(
        self, contrast: _Contrast, name: str, region: str, mean: float, samples: list[list[float]]
    ) -> dict[str, Any]:
        half, limits = margin(*samples), _PROPERTIES[name]
        if round(abs(mean), 2) < limits.over_items:
            verdict = "matched"
        elif self._is_intended(contrast, name, region):
            verdict = "intended"
        elif half is not None and abs(mean) > half:
            verdict = "confound"
        else:
            verdict = "uncertain" if abs(mean) >= limits.by_item else "matched"
        return {
            "factor": ", ".join(contrast.factors),
            "first": contrast.first,
            "second": contrast.second,
            "region": contrast.place,
            "property": name,
            "items": sum(map(len, samples)),
            "difference": round(float(mean), 2),
            "low": None if half is None else round(mean - half, 2),
            "high": None if half is None else round(mean + half, 2),
            "unit": _PROPERTIES[name].unit,
            "verdict": verdict,
        }


def _differing(first: Sequence[str], second: Sequence[str]) -> list[int]:
    return [n for n, (a, b) in enumerate(zip(first, second, strict=True)) if a != b]


def _alike(first: Sequence[str], second: Sequence[str]) -> int:
    """How many words two texts start with alike."""
    return sum(
        1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))
    )


def _differences(
    pairs: Sequence[tuple[Measured, Measured]], value: Callable[[Measured], float | None]
) -> list[float]:
    values = [(value(a), value(b)) for a, b in pairs]
    return [second - first for first, second in values if first is not None and second is not None]


def _most_apart(
    pairs: Sequence[tuple[Measured, Measured]], value: Callable[[Measured], float | None]
) -> float | None:
    return max((round(abs(it), 2) for it in _differences(pairs, value)), default=None)


def _flags(a: Measured, b: Measured) -> Iterator[str]:
    """The properties in which two regions differ. To end a sentence or not is one of position."""
    for name, it in _PROPERTIES.items():
        ends_apart = name == "position" and a.words and b.words and a.is_last != b.is_last
        if ends_apart or (_most_apart([(a, b)], it.value) or 0) >= it.by_item:
            yield name
