"""One form for all the spellings that look the same to a reader."""

import unicodedata
from functools import lru_cache

import regex

from predictor.languages import Language
from predictor.text.chinese import simplified

INVISIBLE = r"[[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Cs}]--\s]"
"""A pattern for a character that takes no room on the page. It needs `regex.V1`."""

ADDRESS = regex.compile(r"\S*(?:://|www\.|\w@\w)\S*")

_POINTS = regex.compile(
    r"[[\u0591-\u05c7\u0610-\u061a\u064b-\u0652\u0656-\u065f\u0670]&&\p{Mn}]", regex.V1
)
"""The vowel points and cantillation marks of Hebrew and Arabic."""
# A stress mark, also on a Latin twin of the vowel, as typists make do with.
_STRESS = regex.compile(r"(?<=[аеёиоуыэюяіїєaeoyiАЕЁИОУЫЭЮЯІЇЄAEOYI]\p{M}?)[\u0300\u0301]")
_CYRILLIC_WORD = regex.compile(r"(?<![\p{L}\p{M}])(?=[\p{L}\p{M}]*?\p{Cyrillic})[\p{L}\p{M}]++")
_VARIANTS = {
    "ar": str.maketrans("یکٱ", "يكا"),
    "ro": str.maketrans("ŞşŢţ", "ȘșȚț"),
    "tr": str.maketrans("Șș", "Şş"),
}
"""Letters that another keyboard gives for a language's own."""
_CATALAN_DOT = regex.compile(r"(?<=\p{L}[lL])[.•∙‧](?=[lL]\p{L})")
_INVISIBLES = regex.compile(INVISIBLE + "+", regex.V1)
# Unicode's stream-safe limit is 30 marks; normalising a longer stack takes quadratic time.
_MARK_STACK = regex.compile(r"(\p{Grapheme_Extend}{30})\p{Grapheme_Extend}+")
_PUNCTUATION = str.maketrans(
    {
        **dict.fromkeys("‘’‚‛ʼ´`′׳", "'"),
        **dict.fromkeys("“”„‟″״", '"'),
        **dict.fromkeys("‐‑‒−־", "-"),
        "―": "—",
        "\N{ARABIC TATWEEL}": None,
    }
)
_TWINS = {
    "Latin": "ABEHKMOPTXCIZNYaeopcxyijs",
    "Cyrillic": "АВЕНКМОРТХСІ___аеорсхуіјѕ",
    "Greek": "ΑΒΕΗΚΜΟΡΤΧ_ΙΖΝΥ__ο_______",
}
_TO_SCRIPT = {
    script: {
        ord(twin): letter
        for twins in _TWINS.values()
        for twin, letter in zip(twins, letters, strict=True)
        if "_" not in (twin, letter)
    }
    for script, letters in _TWINS.items()
}
_IN_SCRIPT = {script: regex.compile(rf"\p{{{script}}}") for script in _TWINS}
_LETTERS = regex.compile(r"\p{L}+")
_CORE = regex.compile(r"[\p{L}\p{N}](?:.*[\p{L}\p{N}])?\p{M}*", regex.DOTALL)


def normal_form(word: str, language: Language) -> str:
    """The spelling that features and the backbone see. Empty if the word shows nothing."""
    if word.isascii() and word.isalnum() and language.script == "Latin":
        return word
    return (_remembered if len(word) <= 40 else _normalise)(word, language.code, language.script)


def _normalise(word: str, code: str, script: str) -> str:
    word = _MARK_STACK.sub(r"\1", _INVISIBLES.sub("", word)).translate(_PUNCTUATION)
    word = " ".join(unicodedata.normalize("NFKC", word).split()).translate(_VARIANTS.get(code, {}))
    if " " in word:  # Punctuation reads the same with a space before it as without.
        letters = core(word)
        before, _, after = word.partition(letters) if letters else (word, "", "")
        word = before.replace(" ", "") + letters + after.replace(" ", "")
    if script == "Han":
        word = simplified(word)
    elif script == "Cyrillic":
        word = _CYRILLIC_WORD.sub(lambda run: _unstressed(run[0]), word)
    elif code == "ca":
        word = _CATALAN_DOT.sub("·", word)
    if script in _TWINS and word.translate(_TO_SCRIPT[script]) != word:
        word = _LETTERS.sub(lambda run: _in_one_script(run[0], script), word)
    return word


_remembered = lru_cache(maxsize=50_000)(_normalise)


def _unstressed(letters: str) -> str:
    return unicodedata.normalize("NFC", _STRESS.sub("", unicodedata.normalize("NFD", letters)))


def unpointed(form: str) -> str:
    """A normal form without its vowel points, which only its transcription follows."""
    return form if form.isalpha() or form.isascii() else _POINTS.sub("", form)


def _in_one_script(letters: str, script: str) -> str:
    """The letters with look-alikes mended, if they are a native word. A foreign one stays."""
    return letters.translate(_TO_SCRIPT[script]) if _IN_SCRIPT[script].search(letters) else letters


def core(word: str) -> str:
    """The word without the punctuation around it."""
    if word.isalpha():
        return word
    match = _CORE.search(word)
    return match[0] if match else ""
