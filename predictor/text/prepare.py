"""The way in for every interface: a string, or a user's own words, becomes sentences."""

from collections.abc import Sequence
from dataclasses import dataclass

from predictor.errors import InputError
from predictor.languages import Language, get_language
from predictor.text.detect import detect_language
from predictor.text.sentences import Sentence, into_sentences
from predictor.text.spelling import normal_form
from predictor.text.words import find_words


@dataclass(frozen=True)
class Text:
    language: Language
    spans: list[tuple[int, int]]
    """Each word's start and end: code points of a string, or positions in a list of words."""
    sentences: list[Sentence]


def prepare_text(text: str, language: str | None = None) -> Text:
    _require_words(not text.isspace() and bool(text))
    chosen = get_language(language) if language else detect_language(text)
    words = find_words(text, chosen)
    _require_words(bool(words))
    paragraphs = [index for index, word in enumerate(words) if word.opens_paragraph]
    sentences = into_sentences([word.form for word in words], chosen, paragraphs)
    return Text(chosen, [(word.start, word.end) for word in words], sentences)


def prepare_words(words: Sequence[str], language: str | None = None) -> Text:
    """A text in the user's own segmentation. A word that shows nothing gets no span."""
    chosen = get_language(language) if language else detect_language(" ".join(words))
    forms = {index: form for index, word in enumerate(words) if (form := normal_form(word, chosen))}
    _require_words(bool(forms))
    sentences = into_sentences(list(forms.values()), chosen)
    return Text(chosen, [(index, index + 1) for index in forms], sentences)


def _require_words(found: bool) -> None:
    if not found:
        raise InputError("The text is empty: there are no words to score.")
