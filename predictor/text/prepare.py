"""The way in for every interface: a string, or a user's own words, becomes sentences."""

from collections.abc import Sequence
from dataclasses import dataclass

from predictor.errors import InputError
from predictor.languages import Language, get_language
from predictor.text.paragraphs import find_languages
from predictor.text.sentences import Sentence, into_sentences
from predictor.text.spelling import normal_form
from predictor.text.usual_languages import Usual
from predictor.text.words import find_words


@dataclass(frozen=True)
class Text:
    language: Language
    """The main language. Each sentence names its own."""
    spans: list[tuple[int, int]]
    """Each word's start and end: code points of a string, or positions in a list of words."""
    sentences: list[Sentence]


def prepare_text(text: str, language: str | None = None, usual: Usual | None = None) -> Text:
    _require_words(not text.isspace() and bool(text))
    main, stretches = find_languages(text, get_language(language) if language else None, usual)
    spans: list[tuple[int, int]] = []
    blocks: list[tuple[str, list[str]]] = []
    for start, end, its_language in stretches:
        for word in find_words(text[start:end], its_language):
            if word.opens_block:
                blocks.append((its_language.code, []))
            blocks[-1][1].append(word.form)
            spans.append((start + word.start, start + word.end))
    if not spans and text.isprintable():
        raise InputError("There are no words to score in this text, only signs and marks.")
    _require_words(bool(spans))
    return Text(main, spans, into_sentences(blocks))


def prepare_words(
    words: Sequence[str], language: str | None = None, usual: Usual | None = None
) -> Text:
    """A text in the user's own segmentation. A word that shows nothing gets no span."""
    one_paragraph = " ".join(" ".join(words).split())
    chosen, _ = find_languages(one_paragraph, get_language(language) if language else None, usual)
    forms = {index: form for index, word in enumerate(words) if (form := normal_form(word, chosen))}
    _require_words(bool(forms))
    sentences = into_sentences([(chosen.code, list(forms.values()))])
    return Text(chosen, [(index, index + 1) for index in forms], sentences)


def _require_words(found: bool) -> None:
    if not found:
        raise InputError("The text is empty: there are no words to score.")
