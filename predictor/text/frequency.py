"""Word frequencies on the Zipf scale (log10 per billion words), as wordfreq would give them."""

import math
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
import regex
from wordfreq import simple_tokenize
from wordfreq.numbers import digit_freq, smash_numbers
from wordfreq.preprocess import preprocess_text

from predictor.text.chinese import has_han
from predictor.text.spelling import core
from predictor.text.word_lists import WORD_START, Bins, ZipfList, has_list, read_bins, read_pieces

COMMON_WORDS = 1500
_LONGEST_WORD = 80
_LONGEST_STEM = 24
_SHORT_LIST = 2.5
"""The Zipf above which a list ends too soon to hold a language's ordinary inflected forms."""
_SHORTEST_STEM, _LONGEST_ENDING = 3, 8
_FUNCTION_WORD = 5.9
"""The Zipf from which a word is nearly always an article, a pronoun or their like."""
_FOREIGN_DIGIT = regex.compile(r"[^\D0-9]")


class Frequency(NamedTuple):
    zipf: float
    stem_zipf: float
    """The Zipf of its longest listed beginning."""
    stem_share: float
    """The share of the word that this stem covers."""


class FrequencyList:
    """A language's frequencies."""

    def __init__(self, code: str, size: str = "best") -> None:
        self._code = code
        bins = read_bins(code, size)
        self._list = ZipfList(bins)
        self.floor = self._list.rarest - 0.5
        """The Zipf of a word of which nothing is known."""
        self.common: list[str] = list(islice(chain.from_iterable(bins), COMMON_WORDS))
        is_short = size == "best" and self._list.rarest > _SHORT_LIST
        self._endings = _ending_rates(bins) if is_short else {}

    def listed(self, words: Iterable[str]) -> np.ndarray:
        """The Zipf of each word exactly as it stands in the list, or 0."""
        return self._list.zipfs([preprocess_text(word, self._code) for word in words])

    def describe(self, word: str) -> Frequency:
        """The frequency of a normal form. Several tokens are a little rarer than their rarest."""
        key = preprocess_text(word[:_LONGEST_WORD], self._code)
        if not key.isalpha():
            key = _FOREIGN_DIGIT.sub(lambda digit: str(unicodedata.digit(digit[0])), key)
            key = key.replace("٫", ".").replace("٬", ",")
        return self._combined(self._parts(key))

    def _parts(self, key: str) -> list[Frequency]:
        return list(map(self._describe_token, [key] if key.isalpha() else simple_tokenize(key)))

    def _combined(self, parts: list[Frequency], discount: int = 0) -> Frequency:
        if len(parts) <= 1:
            return parts[0] if parts else Frequency(7.0, 7.0, 1.0)
        if (rarest := min(parts)).stem_share < 1:
            return rarest
        zipf = max(-math.log10(sum(10**-part.zipf for part in parts)) - discount, self.floor)
        return Frequency(zipf, zipf, 1.0)

    def _describe_cut(self, token: str) -> Frequency:
        """A token as listed pieces. Any string has some, so each cut makes it ten times as rare."""
        pieces = [token] if self._list.zipf(token) else self._list.split(token)
        return self._combined(list(map(self._describe_token, pieces)), len(pieces) - 1)

    def _describe_token(self, token: str) -> Frequency:
        pooled = token if token.isalpha() else smash_numbers(token)
        zipf = self._list.zipf(pooled)
        if zipf and pooled != token:  # The lists pool all numbers of one shape.
            zipf = max(zipf + math.log10(digit_freq(token) or 1e-300), self.floor)
        if zipf:
            return Frequency(zipf, zipf, 1.0)
        if "'" in token:  # Such as a name with an ending, which the list has apart.
            return min(map(self._describe_token, token.split("'", 1)))
        stems = self._list.zipfs([token[:n] for n in range(1, min(len(token), _LONGEST_STEM))])
        sizes = (np.flatnonzero(stems) + 1).tolist()
        if not sizes:
            return Frequency(self.floor, self.floor, 0.0)
        expected = [
            stems.item(size - 1) + rate
            for size in sizes
            if size >= _SHORTEST_STEM and (rate := self._endings.get(token[size:]))
        ]
        # Fitted on five languages whose long lists were cut short. It is a weak estimate.
        lift = min(max(0.07 + 0.1 * max(expected), 0), 0.5) if expected else 0
        return Frequency(self.floor + lift, stems.item(sizes[-1] - 1), sizes[-1] / len(token))


def _ending_rates(bins: Bins) -> dict[str, float]:
    """For each usual ending, the log10 share of listed words that are another plus that ending."""
    words = set(chain.from_iterable(bins))
    counts = Counter(
        word[cut:]
        for word in words
        for cut in range(max(len(word) - _LONGEST_ENDING, _SHORTEST_STEM), len(word))
        if word[:cut] in words
    )
    return {ending: math.log10(n / len(words)) for ending, n in counts.items() if n >= 3}


class ChineseList(FrequencyList):
    """Chinese, in which an unlisted word is made of listed ones."""

    def _parts(self, key: str) -> list[Frequency]:
        tokens = [key] if self._list.zipf(key) else simple_tokenize(key)
        return [
            self._describe_cut(it) if has_han(it) else self._describe_token(it) for it in tokens
        ]


class KoreanList(FrequencyList):
    """Korean, whose list holds morphemes."""

    def __init__(self, code: str) -> None:
        from wordfreq.mecab import make_mecab_analyzer

        super().__init__(code)
        self._analyser, self._lock = make_mecab_analyzer(code), threading.Lock()

    def _parts(self, key: str) -> list[Frequency]:
        # Alone, a word with a particle is often taken for an unknown noun. The list was counted
        # in running text, so such a word is analysed again before a noun and before a verb.
        for following in ("", "사람", "있"):
            morphemes = self._morphemes(key, following)
            if all(self._list.zipf(smash_numbers(form)) for form, _ in morphemes):
                return [self._describe_token(form) for form, _ in morphemes]
        # The list lacks some common verb forms and endings, which it has in smaller pieces.
        return [
            self._describe_cut(form) if tag[0] in "VEJ" else self._describe_token(form)
            for form, tag in self._morphemes(key, "")
        ]

    def _morphemes(self, key: str, following: str) -> list[tuple[str, str]]:
        """Each morpheme with its part of speech."""
        with self._lock:
            lines = self._analyser.parse(f"{key} {following}").splitlines()[:-1]
        found = (line.partition("\t") for line in lines[: -1 if following else None])
        return [(form, tag) for form, _, tag in found if core(form)]


class PieceList(FrequencyList):
    """A language with no list, whose frequencies are estimated from those of word pieces."""

    def __init__(self, code: str) -> None:
        self._code, self._endings, self.floor = code, {}, 1.0
        table = read_pieces(code)
        self._list, self._weights = ZipfList(table["pieces"]), table["weights"]
        self.common = list(islice(chain.from_iterable(table["words"]), COMMON_WORDS))
        self._numbers = FrequencyList("en", "small")

    def listed(self, words: Iterable[str]) -> np.ndarray:
        return super().listed(WORD_START + word for word in words)

    def _describe_token(self, token: str) -> Frequency:
        if token[0].isdigit():
            zipf = self._numbers._describe_token(token).zipf
        else:
            zipf = float(np.dot(piece_cues(self._list, token), self._weights))
        zipf = min(max(zipf, self.floor), 7.5)
        return Frequency(zipf, zipf, 1.0)


def piece_cues(pieces: ZipfList, word: str) -> list[float]:
    """What a word's Zipf is a weighted sum of, where there are only pieces to go by."""
    parts = pieces.split(WORD_START + word)
    log_chance = float((pieces.zipfs(parts) - 9).sum())
    return [1.0, log_chance, len(parts) == 1, len(parts), math.log(len(word))]


@cache
def frequency_list(code: str) -> FrequencyList:
    kind = {"zh": ChineseList, "ko": KoreanList}.get(code, FrequencyList)
    return kind(code) if has_list(code) else PieceList(code)


@lru_cache(maxsize=10_000)
def is_function_word(word: str, code: str) -> bool:
    """Whether a word without punctuation is among the commonest, on which few sentences end."""
    return word.isalpha() and frequency_list(code).listed([word]).item() >= _FUNCTION_WORD


def opens_sentence(word: str, code: str) -> bool:
    """Whether a word has a capital that it would not have inside a sentence."""
    letters = core(word[:40])
    is_initial = len(letters) == 1 and (word.endswith(".") or (code, letters) == ("en", "I"))
    return letters.istitle() and not is_initial and is_function_word(letters, code)
