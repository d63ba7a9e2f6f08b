"""Groups words into sentences that carry all the context a predictor needs."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

import sentencex

from predictor.languages import LANGUAGES, Language
from predictor.runtime.supervision import checkpoint
from predictor.text.abbreviations import goes_on
from predictor.text.repetition import Repetition

MAX_SENTENCE_WORDS = 200
"""The longest sentence. A longer run with no sentence end is scored as several."""

_UNQUOTED = str.maketrans("", "", "\"'«»‹›「」『』()[]")

Block = tuple[str, Sequence[str]]
"""A language's code, and the normal forms of a paragraph, a heading or a list item in it."""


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
    """Read only by models from before release 0.5."""
    familiarity: Sequence[float] = ()
    """The share of each word's runs of letters that came shortly before."""
    text: Sequence[Block] = field(default=(), repr=False, compare=False)
    """The whole text, which its sentences share. A language model reads it up to this one."""

    def __len__(self) -> int:
        return len(self.words)


def word_languages(sentences: Iterable[Sentence]) -> list[str]:
    """The language of each word of some sentences."""
    return [sentence.language for sentence in sentences for _ in sentence.words]


def into_sentences(blocks: Sequence[Block]) -> list[Sentence]:
    """The sentences of a text. Every word lands in exactly one, and none runs out of its block."""
    sentences: list[Sentence] = []
    repetition = Repetition()
    before, total = 0, sum(len(words) for _, words in blocks)
    for code, words in blocks:
        mentions, familiarity = repetition.read(words, LANGUAGES[code])
        for start, stop in pairwise([*_sentence_starts(words, LANGUAGES[code]), len(words)]):
            sentences.append(
                Sentence(
                    code,
                    list(words[start:stop]),
                    mentions[start:stop],
                    sentences_before=len(sentences),
                    words_before=before + start,
                    words_after=total - before - stop,
                    familiarity=familiarity[start:stop],
                    text=blocks,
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
