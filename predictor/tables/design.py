"""A design's stimuli, region by region, and their predicted times by condition."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean, stdev
from typing import NamedTuple

from predictor.result import Result
from predictor.runtime.supervision import interruptible
from predictor.tables.cells import ends_sentence, parse_number
from predictor.tables.columns.understanding import COLUMN_FACTOR
from predictor.tables.corpus import Corpus
from predictor.tables.passages import Block, Entry
from predictor.tables.regions import WHOLE_TEXT, Marking, Region, marks_critical
from predictor.tables.table import Records

_FIELDS = ("text", "length", "zipf", "surprisal", "trt_ms", "expected_ms")
_KEPT_WORDS, _KEPT_TEXTS = 200, 10_000
"""The longest text without regions, and the most of them, in which differing words are found."""


class Measured(NamedTuple):
    """A region of one stimulus. One without words has no frequency or surprisal."""

    name: str
    text: str
    words: int
    letters: int
    zipf: float | None
    surprisal: float | None
    """The sum over its words, in bits."""
    position: int
    """The number of its first word in its sentence."""
    is_last: bool
    """Whether it ends a sentence."""
    trt_ms: float
    expected_ms: float

    @classmethod
    def empty(cls, name: str) -> "Measured":
        return cls(name, "", 0, 0, None, None, 0, False, 0, 0)


def measure(result: Result, regions: Iterable[Region]) -> Iterator[Measured]:
    starts = [0, *(n for n, word in enumerate(result["text"], 1) if ends_sentence(word))]
    for name, words in interruptible(regions):
        if not words:
            yield Measured.empty(name)
            continue
        texts, lengths, zipfs, bits, times, expected = (
            [result[field][n] for n in words] for field in _FIELDS
        )
        yield Measured(
            name,
            " ".join(texts),
            len(words),
            sum(lengths),
            round(fmean(zipfs), 2),
            None if None in bits else round(sum(bits), 2),
            words[0] - starts[bisect_right(starts, words[0]) - 1] + 1,
            ends_sentence(texts[-1]) or words[-1] == len(result["text"]) - 1,
            round(sum(times), 1),
            round(sum(expected), 1),
        )


@dataclass
class Stimulus:
    """One item in one condition."""

    item: str
    levels: tuple[str, ...]
    condition: str
    marking: Marking = field(default_factory=Marking)
    regions: list[Measured] = field(default_factory=list)
    critical: Measured | None = None
    before: Measured | None = None
    """The last region with words before the critical one."""
    critical_names: list[str] = field(default_factory=list)
    result: Result | None = None
    """Its words, if it has no regions."""

    def measure(self, result: Result, keep_words: bool) -> None:
        words, _ = self.marking.critical_words(result)
        regions, marked = self.marking.regions(result, words), set(words)
        self.regions = list(measure(result, regions))
        critical = [it for it in regions if not marked.isdisjoint(it.words)]
        self.critical_names = [it.name for it in critical]
        if words:
            spanned = [n for it in critical for n in it.words] or words
            last = Region("pre-critical", range(spanned[0])[-1:])
            before = next((it for it in regions if spanned[0] - 1 in it.words), last)
            whole = Region(" + ".join(self.critical_names) or "critical", spanned)
            self.before, self.critical = measure(result, [before, whole])
        elif keep_words and regions[0].name == WHOLE_TEXT and len(result["text"]) <= _KEPT_WORDS:
            self.result = Result(columns={name: result[name] for name in _FIELDS})


class Design:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self.factors = [corpus.table.header[n] for n in corpus.columns["condition"]]
        self.factors += [COLUMN_FACTOR] * bool(corpus.columns["condition_text"])
        self.is_marked = marks_critical(corpus)
        self.numbers_regions = not corpus.columns["region"]
        """Whether regions are only counted off, so that one too few shifts the rest."""
        self._has_parts = bool(self.factors or corpus.columns["region"]) or corpus.reading.has_areas
        self._stimuli: dict[tuple[str, str, str], Stimulus] = {}
        self._numbers: dict[str, int] = {}
        self._spellings: dict[str, str] = {}
        self.fillers: set[tuple[str, str, str]] = set()
        self.unscored: set[str] = set()
        """The items with a condition that could not be scored."""

    @property
    def stimuli(self) -> list[Stimulus]:
        return list(self._stimuli.values())

    def add(self, block: Block, results: Mapping[str, Result]) -> None:
        if self._corpus.by_word and not (self._has_parts or self.is_marked):
            return
        grown: dict[int, tuple[Stimulus, Result]] = {}
        by_trial: dict[int, Stimulus | None] = {}
        for entry in interruptible(block.entries):
            if (trial := id(entry.passage or entry)) not in by_trial:
                by_trial[trial] = self._stimulus(entry, results)
            # Each participant repeats the same text, but may have rows that the others lack.
            if (stimulus := by_trial[trial]) and entry.segments.start not in stimulus.marking.names:
                stimulus.marking.add(self._corpus, entry)
                grown[id(stimulus)] = (
                    stimulus,
                    results[entry.passage.digest if entry.passage else ""],
                )
        for stimulus, result in grown.values():
            stimulus.measure(result, bool(self.factors) and len(self._stimuli) <= _KEPT_TEXTS)

    def _stimulus(self, entry: Entry, results: Mapping[str, Result]) -> Stimulus | None:
        corpus, passage = self._corpus, entry.passage
        if not (self._has_parts or self.is_marked or len(entry.own) > 1):
            return None
        item = corpus.label(entry, "item")
        item = (
            self._spelt(item) if item.strip(" /") else f"row {entry.line}" * bool(entry.condition)
        )
        if corpus.is_filler(entry):
            if passage and not results[passage.digest].problem:
                self.fillers.add((item, corpus.label(entry, "condition"), passage.digest))
            return None
        if passage is None or results[passage.digest].problem:
            self.unscored.add(item or f"line {entry.line}")
            return None
        item = item or f"text {self._numbers.setdefault(passage.digest, len(self._numbers) + 1)}"
        condition = self._spelt(corpus.label(entry, "condition"))
        if (key := (item, condition, passage.digest)) not in self._stimuli:
            self._stimuli[key] = Stimulus(
                item, tuple(map(self._spelt, corpus.levels(entry))), condition
            )
        return self._stimuli[key]

    def _spelt(self, label: str) -> str:
        """A label as it was first written, so that `High` and `high` are one level."""
        return self._spellings.setdefault(label.casefold(), label)

    def regions(self) -> Records:
        return [
            {
                "item": stimulus.item,
                "condition": stimulus.condition,
                "region": it.name,
                "text": it.text,
                "words": it.words,
                "letters": it.letters,
                "mean_zipf": it.zipf,
                "trt_ms": it.trt_ms,
                "expected_ms": it.expected_ms,
                "surprisal": it.surprisal,
                "position": it.position,
                "critical": int(it.name in stimulus.critical_names),
            }
            for stimulus in interruptible(self.stimuli)
            for it in stimulus.regions
            if it.words
        ]

    def means(self) -> Records:
        """The mean time by condition and region, with a 95% interval if there are several items."""
        order = region_order(self.stimuli)
        times: dict[str, dict[str, dict[str, list[float]]]] = defaultdict(dict)
        for stimulus in interruptible(self.stimuli):
            for it in filter(lambda it: it.words, stimulus.regions):
                by_item = times[stimulus.condition].setdefault(it.name, defaultdict(list))
                by_item[stimulus.item].append(it.expected_ms)
        records = []
        # By region, so that the regions' order shows even where the first condition lacks one.
        cells = [(region, condition) for condition, regions in times.items() for region in regions]
        for region, condition in interruptible(sorted(cells, key=lambda cell: order[cell[0]])):
            items = list(map(fmean, times[condition][region].values()))
            mean, half = fmean(items), margin(items)
            records.append(
                {
                    "condition": condition,
                    "region": region,
                    "items": len(items),
                    "expected_ms": round(mean, 1),
                    "low_ms": None if half is None else round(mean - half, 1),
                    "high_ms": None if half is None else round(mean + half, 1),
                }
            )
        return records


def region_order(stimuli: Iterable[Stimulus]) -> dict[str, float]:
    """Each region's rank: by its number, or else just after the region that it first follows."""
    order: dict[str, float] = {}
    for stimulus in sorted(stimuli, key=lambda it: -len(it.regions)):
        previous, step = 0.0, 0.001 if order else 1
        for region in stimulus.regions:
            previous = order.setdefault(region.name, previous + step)
    numbers = {name: number for name in order if (number := parse_number(name)) is not None}
    return numbers if len(numbers) == len(order) else order


def margin(*samples: Sequence[float]) -> float | None:
    """Half the 95% t interval of a sample's mean, or by Welch of the difference between two."""
    from scipy.special import stdtrit

    if min(map(len, samples)) < 2:
        return None
    variances = [stdev(sample) ** 2 / len(sample) for sample in samples]
    if not (total := sum(variances)):
        return 0
    freedom = total**2 / sum(v**2 / (len(s) - 1) for v, s in zip(variances, samples, strict=True))
    return float(stdtrit(freedom, 0.975) * total**0.5)
