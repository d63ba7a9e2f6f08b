"""The language of each paragraph of a text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import regex

from predictor.errors import InputError
from predictor.language_names import OTHER_LANGUAGES
from predictor.languages import LANGUAGES, Language
from predictor.runtime.supervision import interruptible
from predictor.text.detect import (
    UNCLEAR,
    fit,
    guess_language,
    is_clearly,
    sample_of,
    supported,
    unquoted,
    words_of,
)
from predictor.text.hidden import FOOTNOTE
from predictor.text.lines import BLANK_LINE, FULL_STOP, LINE
from predictor.text.scripts import main_script, only_script, script_shares
from predictor.text.usual_languages import Usual, among_usual

_OWN_SHARE = 0.3
"""The share of a paragraph's words from which it counts as written in a language's script."""
_FEWEST_WORDS = 3
_PHRASE_WORDS = 8
"""The length up to which a paragraph in a language that is not on offer counts as a quotation."""
_OPENING_CHARACTERS = 600
_UNSPACED_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]{1,2}|\p{Line_Break=SA}{1,5}")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]|\p{Han}|\p{Hangul}")


class Stretch(NamedTuple):
    """Consecutive paragraphs in one language."""

    start: int
    end: int
    language: Language


@dataclass
class _Paragraph:
    start: int
    text: str
    code: str = UNCLEAR

    @cached_property
    def sample(self) -> str:
        return sample_of(self.text)

    @cached_property
    def shares(self) -> dict[str, float]:
        return script_shares(unquoted(self.sample))

    @cached_property
    def words(self) -> int:
        """Roughly how many words it has, in any script."""
        unspaced = 0 if self.text.isascii() else len(_UNSPACED_WORD.findall(self.text))
        return max(len(self.text.split()), unspaced)

    @property
    def vocabulary(self) -> list[str]:
        return words_of(unquoted(self.sample))

    @property
    def has_word(self) -> bool:
        """Whether it has more than letters alone, which may be symbols and tell no language."""
        return bool(_WORD.search(self.text) or _WORD.search(self.sample))

    def is_in(self, script: str) -> bool:
        if only_script(self.text) == script:
            return True
        with_quotations = script_shares(self.sample)
        return max(self.shares.get(script, 0), with_quotations.get(script, 0)) >= _OWN_SHARE


def find_languages(
    text: str, named: Language | None, usual: Usual | None = None
) -> tuple[Language, list[Stretch]]:
    """A text's main language, and its stretches, which cover it.

    A named language is the main one, and holds for every paragraph in its script. The `usual`
    languages, of the table that the text is in, hold unless it is clearly in another.
    """
    paragraphs = list(_paragraphs(text))
    by_script: dict[str, list[_Paragraph]] = {}
    for paragraph in interruptible([p for p in paragraphs if p.has_word] or paragraphs):
        if named and paragraph.is_in(named.script):
            paragraph.code = named.code
        elif paragraph.shares:
            by_script.setdefault(next(iter(paragraph.shares)), []).append(paragraph)
    if named and by_script and not any(paragraph.code for paragraph in paragraphs):
        raise _wrong_script(named, guess_language(sample_of(text)))
    for script, alike in by_script.items():
        _guess_each(alike)
        if usual and script in usual:
            _prefer(usual[script], alike)

    sizes: Counter[str] = Counter()
    for paragraph in paragraphs:
        sizes[paragraph.code] += paragraph.words * bool(paragraph.code)
    if not named and not by_script:
        raise InputError("There are no letters in this text, so its language cannot be told.")
    main = named or supported(max(sizes, key=lambda code: sizes[code]))
    return main, _stretches(paragraphs, main, len(text))


def _paragraphs(text: str) -> Iterator[_Paragraph]:
    """The runs of lines up to a blank line, a full stop at a line's end, or a change of script."""
    start, end, script, stops = 0, 0, "", False
    lines = LINE.finditer(text) if any(map(text.__contains__, "\r\n\u2029")) else ()
    for line in interruptible(lines):
        its_script = main_script(line[0][:_OPENING_CHARACTERS]) or script
        changes = script not in ("", its_script) and not line[0][0].islower()
        if end and (stops or changes or BLANK_LINE.search(text, end, line.start())):
            yield _Paragraph(start, text[start : line.start()])
            start = line.start()
        end, script = line.end(), its_script
        stops = bool(FULL_STOP.match(FOOTNOTE.sub("", line[0][-60:])))
    yield _Paragraph(start, text[start:])


def _guess_each(paragraphs: Sequence[_Paragraph]) -> None:
    """Give paragraphs of one script the language of them all, unless one clearly differs."""
    if len(paragraphs) == 1:
        paragraphs[0].code = guess_language(paragraphs[0].sample)
        return
    guesses: dict[int, str] = {}
    sizes: Counter[str] = Counter()
    for number, paragraph in enumerate(interruptible(paragraphs)):
        if paragraph.words >= _FEWEST_WORDS:
            guesses[number] = guess_language(paragraph.sample[:_OPENING_CHARACTERS])
            sizes[guesses[number]] += paragraph.words
    usual = guess_language(sample_of("".join(paragraph.text for paragraph in paragraphs[:2000])))
    del sizes[UNCLEAR]
    if sizes and usual not in sizes:  # A mixture can look like a language that is not in it.
        usual = sizes.most_common(1)[0][0]

    for number, code in guesses.items():
        if code not in (usual, UNCLEAR) and _is_clearly(paragraphs[number], code, usual):
            paragraphs[number].code = code
    others = sorted({paragraph.code for paragraph in paragraphs} & set(LANGUAGES))
    previous = usual
    for paragraph in interruptible(paragraphs):
        if not paragraph.code:
            # What is too short to tell, such as a heading, is in one of the text's languages.
            fits = partial(fit, paragraph.vocabulary) if others else None
            paragraph.code = max([previous, usual, *others], key=fits) if fits else usual
        previous = paragraph.code if paragraph.code in LANGUAGES else previous


def _prefer(usual: Sequence[str], paragraphs: Sequence[_Paragraph]) -> None:
    for code in {paragraph.code for paragraph in paragraphs} - set(usual):
        alike = [paragraph for paragraph in paragraphs if paragraph.code == code]
        chosen = among_usual(" ".join(it.sample for it in alike[:20]), code, usual)
        for paragraph in alike:
            paragraph.code = chosen


def _is_clearly(paragraph: _Paragraph, code: str, usual: str) -> bool:
    if code not in LANGUAGES and paragraph.words <= _PHRASE_WORDS:
        return False
    return is_clearly(paragraph.vocabulary, code, usual)


def _stretches(paragraphs: Sequence[_Paragraph], main: Language, length: int) -> list[Stretch]:
    starts = [(0, main)]
    for paragraph in paragraphs:
        if paragraph.code in LANGUAGES:
            if LANGUAGES[paragraph.code] is not starts[-1][1]:
                starts.append((paragraph.start, LANGUAGES[paragraph.code]))
        elif paragraph.words > _PHRASE_WORDS and paragraph.has_word:
            raise _not_offered(paragraph)
    ends = [*(start for start, _ in starts[1:]), length]
    return [Stretch(start, end, it) for (start, it), end in zip(starts, ends, strict=True) if end]


def _not_offered(paragraph: _Paragraph) -> InputError:
    name = OTHER_LANGUAGES.get(paragraph.code)
    verdict = f"looks like {name}, which is" if name else "is in a language that is unclear, or"
    return InputError(
        f"The paragraph that starts “{paragraph.sample[:30]}…” {verdict} not supported. "
        "Leave it out or, if that is wrong, choose its language."
    )


def _wrong_script(named: Language, likely: str) -> InputError:
    advice = "Choose its language."
    if likely in LANGUAGES:
        advice = f"It looks like {LANGUAGES[likely].name}: choose that, or leave it to be detected."
    elif likely in OTHER_LANGUAGES:
        advice = f"It looks like {OTHER_LANGUAGES[likely]}, which is not supported."
    return InputError(f"This text is not in the script that {named.name} is written in. {advice}")
