"""Chinese: its two scripts, and words that no spaces part."""

import gzip
import unicodedata
from collections.abc import Iterator
from functools import cache

import msgpack
import regex
import rjieba
from wordfreq.util import data_path

_HAN_RUN = regex.compile(r"\p{Han}+")
_HAN_SPACE = regex.compile(r"\p{Han}\p{Zs}++(?=\p{Han})")
_HAN_OR_NOT = regex.compile(
    r"(?P<han>\p{Han}+)"
    r"|(?P<opening>[\p{Ps}\p{Pi}\p{Sc}]+)"
    r"|[[\p{L}\p{N}]--\p{Han}][[\p{L}\p{N}\p{M}!-~．]--[\p{Han}\p{Ps}]]*",
    regex.V1,
)
# Simplified writing keeps 著 only where it is read zhù, and has 着 elsewhere.
_ZHE = regex.compile(r"(?<![显名巨土原专编论卓昭所译合新遗拙撰])著(?![名作称者述录书])")


def has_han(text: str) -> bool:
    return not text.isascii() and bool(_HAN_RUN.search(text))


def simplified(text: str) -> str:
    """The text in simplified characters, one for one."""
    return str(_ZHE.sub("着", text.translate(_simplifications())))


@cache
def _simplifications() -> dict[int, str]:
    """wordfreq's own table. Its module for Chinese would need a second jieba to import."""
    with gzip.open(data_path("_chinese_mapping.msgpack.gz")) as table:
        return {**msgpack.load(table, strict_map_key=False), ord("妳"): "你"}


def segmented_by_user(text: str) -> bool:
    """Whether spaces mark the words of a Chinese text, rather than the odd pause or name."""
    runs = _HAN_RUN.findall(text)
    spaces = len(_HAN_SPACE.findall(text))
    return 3 * spaces >= len(runs) > 0 and sum(map(len, runs)) <= 4 * len(runs)


def breaks_word(above: str, below: str) -> bool:
    """Whether a word of jieba's dictionary runs from the end of one line into the next."""
    end, start = simplified(above[-6:]), simplified(below[:6])
    words = rjieba.tokenize(end + start, hmm=False)
    return has_han(end[-1]) and any(first < len(end) < stop for _, first, stop in words)


def chinese_words(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Cut a run without spaces into words, each with the punctuation that touches it."""
    has_word = False
    for part in _HAN_OR_NOT.finditer(text, start, end):
        if part["han"]:
            # PDFs often hold the Kangxi radical that looks like the character.
            han = simplified("".join(unicodedata.normalize("NFKC", char)[0] for char in part[0]))
            cuts = [part.start() + offset for _, offset, _ in rjieba.tokenize(han)]
        else:
            cuts = [part.start()]
        for cut in cuts:
            if has_word:
                yield start, cut
                start = cut
            has_word = not part["opening"]
    yield start, end
