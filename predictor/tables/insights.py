"""The summary tables of a scored corpus, gathered as its blocks go by."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from predictor.errors import InputError
from predictor.languages import LANGUAGES
from predictor.result import Result
from predictor.runtime.supervision import interruptible
from predictor.tables.choices import Decision, counted, quoted
from predictor.tables.confounds import Review
from predictor.tables.corpus import Corpus
from predictor.tables.design import Design
from predictor.tables.fit import Fit
from predictor.tables.observations import Observations
from predictor.tables.passages import Block, Entry
from predictor.tables.regions import Marking, marks_critical
from predictor.tables.table import ColumnTypes, Records
from predictor.tables.table_scoring import ScoredBlock
from predictor.tables.verdicts import UNCHECKED, check, verdicts

TABLES = {
    "reading": "about,decided,option",
    "checks": "check,outcome,message",
    "texts": "text,language,words,expected_ms,opening",
    "languages": "language,texts",
    "problems": "reason,rows",
    "slowest-words": "word,trt_ms,zipf,text,context",
    "regions": "item,condition,region,text,words,letters,mean_zipf,trt_ms,expected_ms",
    "region-means": "condition,region,items,expected_ms,low_ms,high_ms",
    "confounds": "item,region,differs_in,letters_apart,zipf_apart,expected_ms_apart,texts",
    "balance": "factor,first,second,region,property,items,difference,low,high,unit,verdict",
    "fit": "predictor,compared,r,fitted_mae_ms,mae_ms",
    "fit-points": "predicted_ms,observed_ms",
}
"""The name of each table that `Insights` may give, and the columns that it starts with."""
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
    """Records as columns and rows. Whole numbers are floats too where one is missing."""
    kinds = {name: {type(record[name]) for record in records} for name in records[0]}
    columns: ColumnTypes = {
        name: str if str in its else int if its == {int} else float for name, its in kinds.items()
    }
    return columns, [list(record.values()) for record in records]


class Insights:
    def __init__(self, corpus: Corpus, *, only_verdicts: bool = False) -> None:
        """With `only_verdicts`, no more is gathered than the problems and the checks take."""
        self._corpus, self._only_verdicts = corpus, only_verdicts
        self._observations = Observations(corpus)
        self._design, self._fit = Design(corpus), Fit(self._observations)
        self._is_marked = marks_critical(corpus) and not corpus.are_parts
        self._seen: set[str] = set()
        self._slowest: list[tuple[float, str, float, str, str]] = []
        self._texts: Records = []
        self._problems: Counter[str] = Counter()
        self._languages: Counter[str] = Counter()
        self._unscored = 0

    def watch(self, scored: Iterable[ScoredBlock]) -> Iterator[ScoredBlock]:
        """The same blocks, added as they pass. Raises InputError at the end if none was scored."""
        for block, results in scored:
            self.add(block, results)
            yield block, results
        if not self._languages:
            reason = self._problems.most_common(1)[0][0]
            raise InputError(f"No row of {self._corpus.table.name} could be scored. {reason}")

    def add(self, block: Block, results: Mapping[str, Result]) -> None:
        for entry in interruptible(block.entries):
            result = (
                results[entry.passage.digest] if entry.passage else Result(problem=entry.problem)
            )
            self._unscored += bool(result.problem)
            if reason := result.problem or self._add_row(entry, result):
                self._problems[reason] += 1
        if self._design.factors or not self._only_verdicts:
            self._design.add(block, results)
        for passage, entry in block.passages:
            if self._only_verdicts:
                self._languages.update(results[passage.digest].languages())
            elif passage.digest not in self._seen:
                self._seen.add(passage.digest)
                self._add_text(results[passage.digest], text_label(self._corpus, entry))

    def _add_row(self, entry: Entry, result: Result) -> str:
        """Add a scored row's observations. Returns its note."""
        doubt = note = ""
        if self._is_marked:
            doubt = Marking().add(self._corpus, entry).critical_words(result)[1]
        if self._observations.measures:
            observed, note = self._observations.observed(entry)
            if not self._only_verdicts:
                self._fit.add(entry, result, observed)
        return entry.note or doubt or note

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
        review = Review(self._design, self._corpus.reading.intended)
        tables: dict[str, Records] = {
            "reading": [it._asdict() for it in (*self._corpus.decisions, *self._outcomes())],
            "checks": [*verdicts(review), *self._uncompared(figures)],
            "texts": sorted(self._texts, key=lambda text: -text["expected_ms"]),
            "languages": [{"language": k, "texts": n} for k, n in self._languages.most_common()],
            "problems": [{"reason": k, "rows": n} for k, n in self._problems.most_common(20)],
            "slowest-words": [
                {"word": word, "trt_ms": trt, "zipf": zipf, "text": label, "context": context}
                for trt, word, zipf, label, context in sorted(self._slowest, reverse=True)
            ],
            "regions": self._design.regions(),
            "region-means": self._design.means(),
            "confounds": review.confounds,
            "balance": review.balance,
            "fit": figures,
            "fit-points": points,
        }
        return {name: records for name, records in tables.items() if records}

    def _outcomes(self) -> Iterator[Decision]:
        if self._design.fillers and self._design.factors:
            said = (
                f"{counted(len(self._design.fillers), 'text')}, scored and left out of the design"
            )
            labels = quoted(sorted({label for _, label, _ in self._design.fillers if label}))
            yield Decision("Fillers", f"{said}; their condition is {labels or 'empty'}", "fillers")
        if len(self._languages) > 1:
            names = (LANGUAGES[code].name for code, _ in self._languages.most_common())
            yield Decision("Scored as", ", ".join(names), "language")
        if self._unscored:
            yield Decision("Not scored", f"{counted(self._unscored, 'row')}; `pred_note` says why")

    def _uncompared(self, figures: Records) -> Iterator[dict[str, Any]]:
        compared = {row["measure"] for row in figures}
        lacking = [name for name in self._observations.measures if name not in compared]
        if lacking and not self._only_verdicts:
            reason = "that takes three different observed values, and a model that predicts them"
            message = f"Could not check the fit of {', '.join(lacking)}, because {reason}."
            yield check("fit", UNCHECKED, message)
