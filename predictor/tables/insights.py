"""The summary tables of a scored corpus, gathered as its blocks go by."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from predictor.result import Result
from predictor.runtime.supervision import interruptible
from predictor.tables.design import Design
from predictor.tables.fit import Fit
from predictor.tables.output import observed_problem
from predictor.tables.passages import Block, Corpus, Entry
from predictor.tables.table import ColumnTypes, Records
from predictor.tables.table_scoring import ScoredBlock

TABLES = {
    "texts": "text,language,words,expected_ms,opening",
    "languages": "language,texts",
    "problems": "reason,rows",
    "slowest-words": "word,trt_ms,zipf,text,context",
    "regions": "item,condition,region,text,words,letters,mean_zipf,trt_ms,expected_ms",
    "region-means": "condition,region,items,expected_ms,low_ms,high_ms",
    "confounds": "item,region,differs_in,letters_apart,zipf_apart,expected_ms_apart,texts",
    "fit": "predictor,compared,r,fitted_mae_ms,mae_ms",
    "fit-points": "predicted_ms,observed_ms",
}
"""The name and the header of each table that `Insights` may give."""
SLOWEST_WORDS = 100


def text_label(corpus: Corpus, entry: Entry) -> str:
    labels = (corpus.label(entry, role) for role in ("item", "condition"))
    return " / ".join(filter(None, labels))[:200]


def text_totals(result: Result) -> dict[str, Any]:
    return {
        "language": result.language,
        "words": len(result["text"]),
        "expected_ms": round(sum(result["expected_ms"]), 1),
        "opening": " ".join(result["text"][:14])[:200] or result.problem,
    }


def as_table(records: Records) -> tuple[ColumnTypes, list[list[Any]]]:
    columns = {
        name: next((type(r[name]) for r in records if r[name] is not None), float)
        for name in records[0]
    }
    return columns, [list(record.values()) for record in records]


class Insights:
    def __init__(self, corpus: Corpus, *, only_problems: bool = False) -> None:
        self._corpus, self._only_problems = corpus, only_problems
        self._design, self._fit = Design(corpus), Fit(corpus)
        self._seen: set[str] = set()
        self._slowest: list[tuple[float, str, float, str, str]] = []
        self._texts: Records = []
        self._problems: Counter[str] = Counter()
        self._languages: Counter[str] = Counter()

    def watch(self, scored: Iterable[ScoredBlock]) -> Iterator[ScoredBlock]:
        for block, results in scored:
            self.add(block, results)
            yield block, results

    def add(self, block: Block, results: Mapping[str, Result]) -> None:
        observed = self._corpus.columns["observed"]
        for entry in interruptible(block.entries):
            problem = (
                entry.problem if entry.passage is None else results[entry.passage.digest].problem
            )
            if reason := problem or (observed_problem(self._corpus, entry) if observed else None):
                self._problems[reason] += 1
        if self._only_problems:
            return
        self._design.add(block, results)
        self._fit.add(block, results)
        for passage, entry in block.passages:
            if passage.digest not in self._seen:
                self._seen.add(passage.digest)
                self._add_text(results[passage.digest], text_label(self._corpus, entry))

    def _add_text(self, result: Result, label: str) -> None:
        self._languages.update(result.languages())
        if result.language:
            self._texts.append({"text": label or str(len(self._seen)), **text_totals(result)})
        words, zipfs = result["text"], result["zipf"]
        for number, trt_ms in enumerate(interruptible(result["trt_ms"])):
            full = len(self._slowest) == SLOWEST_WORDS
            if not full or trt_ms > self._slowest[0][0]:
                context = " ".join(words[max(number - 3, 0) : number + 4])[:200]
                word = (trt_ms, words[number][:100], zipfs[number], label, context)
                (heapq.heapreplace if full else heapq.heappush)(self._slowest, word)

    def tables(self) -> dict[str, Records]:
        """The summary tables by name. One with nothing in it is left out."""
        figures, points = self._fit.summary()
        tables: dict[str, Records] = {
            "texts": sorted(self._texts, key=lambda text: -text["expected_ms"]),
            "languages": [{"language": k, "texts": n} for k, n in self._languages.most_common()],
            "problems": [{"reason": k, "rows": n} for k, n in self._problems.most_common(20)],
            "slowest-words": [
                {"word": word, "trt_ms": trt, "zipf": zipf, "text": label, "context": context}
                for trt, word, zipf, label, context in sorted(self._slowest, reverse=True)
            ],
            "regions": self._design.regions,
            "region-means": self._design.means(),
            "confounds": self._design.confounds(),
            "fit": figures,
            "fit-points": points,
        }
        return {name: records for name, records in tables.items() if records}
