"""Two scored texts, with what differs between them lined up."""

from dataclasses import dataclass, replace

from predictor.heatmap import Word
from predictor.text import stretches
from webapp.display.scored_text import ScoredText
from webapp.models import printable

MAX_CHARACTERS = 20_000
_DISAGREEMENTS = 8


@dataclass(frozen=True)
class Stretch:
    """Neighbouring words of one text. There may be none, where the other text adds some."""

    scored: ScoredText
    numbers: range

    @property
    def words(self) -> list[Word]:
        return self.scored.result.records(slice(self.numbers.start, self.numbers.stop))

    @property
    def text(self) -> str:
        words = self.words
        return printable(self.scored.text[words[0]["start"] : words[-1]["end"]]) if words else ""

    def total(self, field: str) -> float:
        return float(sum(word[field] for word in self.words))

    @property
    def trt_ms(self) -> int:
        return round(self.total("trt_ms"))


@dataclass(frozen=True)
class Change:
    first: Stretch
    second: Stretch

    @property
    def trt_difference(self) -> int:
        return self.second.trt_ms - self.first.trt_ms

    @property
    def expected_difference(self) -> int:
        return round(self.second.total("expected_ms") - self.first.total("expected_ms"))


@dataclass(frozen=True)
class Comparison:
    sides: tuple[ScoredText, ScoredText]
    same_words: bool
    changes: list[Change]
    """Where the words differ; if they are the same, where the predictions differ most."""

    @property
    def expected_difference(self) -> int:
        return round(self.sides[1].expected_ms - self.sides[0].expected_ms)


def changed_stretches(first: list[str], second: list[str]) -> list[tuple[range, range]]:
    """The numbers of the words in each stretch that differs."""
    return [
        (range(len(first))[one], range(len(second))[other])
        for one, other, same in stretches(first, second)
        if not same
    ]


def compare(first: ScoredText, second: ScoredText) -> Comparison:
    texts = [side.result["text"] for side in (first, second)]
    same_words = texts[0] == texts[1]
    if first.language != second.language and not same_words:
        return Comparison((first, second), False, [])
    each_word = [(range(n, n + 1),) * 2 for n in range(len(texts[0]))]
    pairs = each_word if same_words else changed_stretches(*texts)
    changes = [Change(Stretch(first, pair[0]), Stretch(second, pair[1])) for pair in pairs]
    if same_words:
        apart = [change for change in changes if change.trt_difference]
        changes = sorted(apart, key=lambda change: -abs(change.trt_difference))[:_DISAGREEMENTS]
    sides = (
        replace(first, marked=frozenset(n for change in changes for n in change.first.numbers)),
        replace(second, marked=frozenset(n for change in changes for n in change.second.numbers)),
    )
    return Comparison(sides, same_words, changes)
