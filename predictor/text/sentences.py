"""Groups words into sentences that carry all the context a predictor needs."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import sentencex

from predictor.languages import Language
from predictor.runtime.supervision import checkpoint, interruptible
from predictor.text.abbreviations import goes_on
from predictor.text.spelling import core, unpointed

MAX_SENTENCE_WORDS = 200
"""The longest sentence. A longer run with no sentence end is scored as several."""

_STEM_LETTERS = 6
_UNQUOTED = str.maketrans("", "", "\"'«»‹›「」『』()[]")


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


def word_languages(sentences: Iterable[Sentence]) -> list[str]:
    """The language of each word of some sentences."""
    return [sentence.language for sentence in sentences for _ in sentence.words]


Block = tuple[Language, Sequence[str]]
"""The normal forms of a paragraph, a heading or a list item, which no sentence runs out of."""


def into_sentences(blocks: Sequence[Block]) -> list[Sentence]:
    """The sentences of a text. Every word lands in exactly one, in order."""
    sentences: list[Sentence] = []
    seen: Counter[str] = Counter()
    before, total = 0, sum(len(words) for _, words in blocks)
    for language, words in blocks:
        mentions = []
        for word in interruptible(words):
            stem = core(unpointed(word))[:_STEM_LETTERS].casefold()
            mentions.append(seen[stem])
            seen[stem] += 1
        for start, stop in pairwise([*_sentence_starts(words, language), len(words)]):
            sentences.append(
                Sentence(
                    language.code,
                    list(words[start:stop]),
                    mentions[start:stop],
                    sentences_before=len(sentences),
                    words_before=before + start,
                    words_after=total - before - stop,
                )
            )
        before += len(words)
    return sentences


def _sentence_starts(words: Sequence[str], language: Language) -> Iterator[int]:
    # sentencex is quadratic on some input, so it sees a bounded window of bounded words.
    first, stop = 0, len(words)
    while first < stop:
        checkpoint()
        window = [word[-40:] for word in words[first : first + MAX_SENTENCE_WORDS]]
        # It would find no end between quotation marks, nor after one that is never closed.
        bare = [word if word.isalpha() else word.translate(_UNQUOTED) or "x" for word in window]
        offsets = list(accumulate((len(word) + 1 for word in bare), initial=0))
        cuts = {0}
        for sentence in sentencex.get_sentence_boundaries(language.code, " ".join(bare)):
            cut = bisect_left(offsets, sentence["start_index"])
            between_words = 0 < cut < len(window) and offsets[cut] - sentence["start_index"] <= 2
            if between_words and not goes_on(window, cut, language):
                cuts.add(cut)
        starts = [first + cut for cut in sorted(cuts)]
        first += len(window)
        if first < stop and len(starts) > 1:
            first = starts.pop()  # The window's last sentence may go on.
        yield from starts
