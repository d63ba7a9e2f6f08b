"""Groups words into sentences that carry all the context a predictor needs."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import sentencex

from predictor.languages import Language
from predictor.runtime.supervision import checkpoint, interruptible
from predictor.text.spelling import core

MAX_SENTENCE_WORDS = 200
"""The longest sentence. A longer run with no sentence end is scored as several."""

_STEM_LETTERS = 6


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence with what it needs of its text: the unit of work.

    Its numbers depend on these fields alone, so chunking cannot move them.
    """

    language: str
    words: list[str]
    """The words' normal forms."""
    mentions: list[int]
    """How often each word's stem came earlier in the text."""
    sentences_before: int
    words_before: int
    words_after: int

    def __len__(self) -> int:
        return len(self.words)


def into_sentences(
    words: Sequence[str], language: Language, paragraph_starts: Sequence[int] = ()
) -> list[Sentence]:
    """The sentences of a text. Every word lands in exactly one, in order."""
    seen: Counter[str] = Counter()
    mentions = []
    for word in interruptible(words):
        stem = core(word)[:_STEM_LETTERS].casefold()
        mentions.append(seen[stem])
        seen[stem] += 1

    starts = [
        start
        for first, stop in pairwise([0, *paragraph_starts, len(words)])
        for start in _sentence_starts(words, first, stop, language)
    ]
    return [
        Sentence(
            language.code,
            list(words[start:stop]),
            mentions[start:stop],
            sentences_before=number,
            words_before=start,
            words_after=len(words) - stop,
        )
        for number, (start, stop) in enumerate(pairwise([*starts, len(words)]))
    ]


def _sentence_starts(
    words: Sequence[str], first: int, stop: int, language: Language
) -> Iterator[int]:
    # sentencex is quadratic on some input, so it sees a bounded window of bounded words.
    while first < stop:
        checkpoint()
        window = [word[-40:] for word in words[first : min(first + MAX_SENTENCE_WORDS, stop)]]
        offsets = list(accumulate((len(word) + 1 for word in window), initial=0))
        cuts = {0}
        for sentence in sentencex.get_sentence_boundaries(language.code, " ".join(window)):
            cut = bisect_left(offsets, sentence["start_index"])
            if cut < len(window) and offsets[cut] - sentence["start_index"] <= 2:
                cuts.add(cut)
        starts = [first + cut for cut in sorted(cuts)]
        first += len(window)
        if first < stop and len(starts) > 1:
            first = starts.pop()  # The window's last sentence may go on.
        yield from starts
