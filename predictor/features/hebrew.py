"""Transcribes Hebrew that has its vowel points, which eSpeak would read out by name."""

import unicodedata

import regex

_CONSONANTS = dict(
    zip("אבגדהוזחטיךכלםמןנסעףפץצקרשת", [*"ʔvɡdhvzχtjχχlmmnnsʔff", "ts", "ts", *"krʃt"], strict=True)
)
_WITH_DAGESH = {"ב": "b", "כ": "k", "ך": "k", "פ": "p", "ף": "p"}
_WITH_GERESH = {"ג": "dʒ", "ז": "ʒ", "צ": "tʃ", "ץ": "tʃ"}
_VOWELS = dict(zip(map(chr, [*range(0x5B1, 0x5BC), 0x5C7]), "eaoieeaaoouo", strict=True))
_SHEVA, _PATAH, _HOLAM, _DAGESH, _SIN_DOT = "\u05b0\u05b7\u05b9\u05bc\u05c2"
_LETTER = regex.compile(r"([א-ת])([\p{M}']*)")


def read_hebrew(word: str) -> str:
    """The word as Israeli readers say it. A letter without a point is a consonant, or silent."""
    letters = _LETTER.findall(unicodedata.normalize("NFD", word))
    said = ""
    for place, (letter, marks) in enumerate(letters):
        vowel = "".join(_VOWELS.get(mark, "") for mark in marks)[:1]
        after_vowel, is_last = said[-1:] in tuple("aeiou"), place == len(letters) - 1
        consonant = _CONSONANTS[letter]
        if "'" in marks:
            consonant = _WITH_GERESH.get(letter, consonant)
        elif _DAGESH in marks:
            consonant = _WITH_DAGESH.get(letter, consonant)
        if _SIN_DOT in marks:
            consonant = "s"

        if letter == "ו" and not after_vowel and (marks == _DAGESH or (said and marks == _HOLAM)):
            said += vowel or "u"
        elif is_last and letter in "חעה" and _PATAH in marks and after_vowel:
            said += "a" + "χ" * (letter == "ח")  # This vowel is said before its consonant.
        elif not vowel and _SHEVA not in marks and said and _is_silent(letter, said[-1], is_last):
            continue
        else:
            said += consonant + (vowel or "e" * (_SHEVA in marks and _is_voiced(letters, place)))
    return said


def _is_silent(letter: str, sound_before: str, is_last: bool) -> bool:
    return letter in "אע" or (letter == "ה" and is_last) or (letter == "י" and sound_before in "ie")


def _is_voiced(letters: list[tuple[str, str]], place: int) -> bool:
    """Whether a sheva is said: after another, or where a word could not begin without it."""
    if place == len(letters) - 1:
        return False
    if place:
        return _SHEVA in letters[place - 1][1]
    return letters[0][0] in "ילמנרו" or letters[1][0] in "אהע"
