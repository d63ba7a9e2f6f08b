"""Word frequencies on the Zipf scale (log10 per billion words), from wordfreq's lists."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, islice

import numpy as np
import regex
import wordfreq
from wordfreq.preprocess import preprocess_text

from predictor.languages import LANGUAGES

COMMON_WORDS = 1500
_LONGEST_STEM = 24
_PART = regex.compile(r"[\p{L}\p{M}]+(?:'[\p{L}\p{M}]+)?|\p{N}+")


def read_bins(code: str, size: str = "best") -> list[list[str]]:
    """A language's words in bins, where bin n holds those of frequency 10 ** (-n / 100)."""
    bins: list[list[str]] = wordfreq.read_cBpack(wordfreq.available_languages(size)[code])
    return bins


def _hashes(words: Iterable[str]) -> Iterator[int]:
    """The hashes of the words' UTF-8.

    A string hashes by its bytes in memory, which "来" and "eg" share.
    """
    return map(hash, map(str.encode, words))


class FrequencyList:
    """A list held as sorted hashes: as dictionaries, all languages would take a gigabyte."""

    def __init__(self, code: str, size: str = "best") -> None:
        self._code = code
        bins = read_bins(code, size)
        zipfs = np.repeat(9 - np.arange(len(bins)) / 100, [len(words) for words in bins])
        hashes = np.fromiter(_hashes(chain.from_iterable(bins)), np.int64, len(zipfs))
        order = np.argsort(hashes)
        self._hashes, self._zipfs = hashes[order], zipfs[order].astype(np.float32)
        self._unlisted = float(zipfs[-1]) - 0.5
        self.common: list[str] = list(islice(chain.from_iterable(bins), COMMON_WORDS))

    def listed(self, words: Iterable[str]) -> np.ndarray:
        """The Zipf of each word exactly as it stands in the list, or 0."""
        return self._look_up([preprocess_text(word, self._code) for word in words])

    def describe(self, word: str) -> tuple[float, float, float]:
        """The word's Zipf, its stem's Zipf, and the share of the word that the stem covers.

        A word of several parts (`two-week`) is as rare as its rarest. The stem is the longest
        listed beginning, which is all that a list of morphemes knows of a Korean word.
        """
        word = preprocess_text(word, self._code)
        parts = [word] if word.isalpha() else _PART.findall(word)
        return min(map(self._describe_part, parts), default=(7.0, 7.0, 1.0))

    def _describe_part(self, part: str) -> tuple[float, float, float]:
        if part.isnumeric():  # The lists pool all numbers of one length.
            zipf = max(6.0 - 0.5 * len(part), 1.0)
            return zipf, zipf, 1.0
        (key,) = _hashes([part])
        place = int(self._hashes.searchsorted(key)) % len(self._hashes)
        if self._hashes.item(place) == key:
            return self._zipfs.item(place), self._zipfs.item(place), 1.0
        if "'" in part:
            return min(map(self._describe_part, part.split("'")))
        stems = self._look_up([part[:size] for size in range(1, min(len(part), _LONGEST_STEM))])
        listed = np.flatnonzero(stems)
        if not len(listed):
            return self._unlisted, self._unlisted, 0.0
        return self._unlisted, float(stems[listed[-1]]), (int(listed[-1]) + 1) / len(part)

    def _look_up(self, words: list[str]) -> np.ndarray:
        hashes = np.fromiter(_hashes(words), np.int64, len(words))
        found = self._hashes.searchsorted(hashes) % len(self._hashes)
        return np.where(self._hashes[found] == hashes, self._zipfs[found], 0)


class BorrowedList(FrequencyList):
    """Frequencies for a language with no list: those of a relative's words of the same length."""

    def __init__(self, code: str) -> None:
        super().__init__(code)
        shares = wordfreq.get_frequency_dict(code, "small")
        lengths = np.array([len(word) for word in shares])
        weights = np.array(list(shares.values()))
        self._by_log_length = np.polyfit(np.log(lengths), np.log10(weights) + 9, 1, w=weights**0.5)

    def _describe_part(self, part: str) -> tuple[float, float, float]:
        if part.isnumeric():
            return super()._describe_part(part)
        zipf = float(np.clip(np.polyval(self._by_log_length, np.log(len(part))), 1, 7))
        return zipf, zipf, 1.0


@cache
def frequency_list(code: str) -> FrequencyList:
    relative = LANGUAGES[code].relative
    return BorrowedList(relative) if relative else FrequencyList(code)
