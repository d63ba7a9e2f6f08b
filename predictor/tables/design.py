"""Predicted time by item, condition and region, and the confounds that would explain it."""

from collections import defaultdict
from collections.abc import Mapping
from statistics import fmean, stdev
from typing import Any

from predictor.result import Result
from predictor.runtime.supervision import interruptible
from predictor.tables.output import named_segments
from predictor.tables.passages import Block, Corpus
from predictor.tables.table import Records

ZIPF_FLAG = 0.3
"""The difference in mean Zipf from which conditions are flagged: one is twice as frequent."""

WHOLE_TEXT = "whole text"


class Design:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._seen: set[tuple[str, str, str]] = set()
        self._numbers: dict[str, int] = {}
        self.regions: Records = []

    def add(self, block: Block, results: Mapping[str, Result]) -> None:
        corpus = self._corpus
        if corpus.by_word and not (corpus.columns["condition"] or corpus.columns["region"]):
            return
        found: dict[tuple[str, str, str], dict[str, set[int]]] = {}
        for entry in sorted(block.entries, key=lambda entry: entry.segments.start):
            if entry.passage is None:
                continue
            condition, digest = corpus.label(entry, "condition"), entry.passage.digest
            item = corpus.label(entry, "item")
            for segment, region in interruptible(named_segments(corpus, entry)):
                if not (region or condition):
                    continue
                number = self._numbers.setdefault(digest, len(self._numbers) + 1)
                key = (item or f"text {number}", condition, digest)
                if key not in self._seen:  # Each participant repeats the same text.
                    regions = found.setdefault(key, defaultdict(set))
                    words = results[digest].words_in(segment, segment + 1)
                    regions[region or WHOLE_TEXT].update(words)
        self._seen.update(found)
        for (item, condition, digest), regions in found.items():
            for region, numbers in interruptible(regions.items()):
                if numbers:
                    about = {"item": item, "condition": condition, "region": region}
                    self.regions.append(about | _totals(results[digest], sorted(numbers)))

    def means(self) -> Records:
        """The mean time by condition and region, with a 95% interval if there are several items."""
        from scipy.special import stdtrit

        records = []
        groups = _grouped(self.regions, "condition", "region")
        for (condition, region), rows in interruptible(groups.items()):
            items = _grouped(rows, "item").values()
            times = [fmean(row["expected_ms"] for row in item) for item in items]
            mean, count = fmean(times), len(times)
            margin = stdtrit(count - 1, 0.975) * stdev(times) / count**0.5 if count > 1 else None
            records.append(
                {
                    "condition": condition,
                    "region": region,
                    "items": count,
                    "expected_ms": round(mean, 1),
                    "low_ms": None if margin is None else round(mean - float(margin), 1),
                    "high_ms": None if margin is None else round(mean + float(margin), 1),
                }
            )
        return records

    def confounds(self) -> Records:
        """The regions of an item whose conditions differ in length or frequency."""
        records = []
        for (item, region), rows in interruptible(_grouped(self.regions, "item", "region").items()):
            if len({row["condition"] for row in rows}) < 2:
                continue
            letters, zipf, time = (
                max(row[name] for row in rows) - min(row[name] for row in rows)
                for name in ("letters", "mean_zipf", "expected_ms")
            )
            flags = ["length"] * (letters > 0) + ["frequency"] * (round(zipf, 2) >= ZIPF_FLAG)
            if flags:
                records.append(
                    {
                        "item": item,
                        "region": region,
                        "differs_in": " and ".join(flags),
                        "letters_apart": letters,
                        "zipf_apart": round(zipf, 2),
                        "expected_ms_apart": round(time, 1),
                        "texts": " | ".join(dict.fromkeys(row["text"] for row in rows))[:500],
                    }
                )
        return sorted(records, key=lambda record: -record["expected_ms_apart"])


def _totals(result: Result, words: list[int]) -> dict[str, Any]:
    def values(name: str) -> list[Any]:
        return [result[name][word] for word in words]

    return {
        "text": " ".join(values("text")),
        "words": len(words),
        "letters": sum(values("length")),
        "mean_zipf": round(fmean(values("zipf")), 2),
        "trt_ms": round(sum(values("trt_ms")), 1),
        "expected_ms": round(sum(values("expected_ms")), 1),
    }


def _grouped(records: Records, *names: str) -> dict[tuple[str, ...], Records]:
    groups = defaultdict(list)
    for record in interruptible(records):
        groups[tuple(record[name] for name in names)].append(record)
    return groups
