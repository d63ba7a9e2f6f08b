"""Transcriptions, and an audit of each language's commonest words."""

import unicodedata
from itertools import chain, islice

import pytest
import regex

from predictor import LANGUAGES
from predictor.features.ipa import transcribe
from predictor.features.lexical import look_up
from predictor.text.frequency import frequency_list
from predictor.text.spelling import normal_form
from predictor.text.word_lists import read_bins

VOWEL_SOUND = regex.compile("[aeiouyæøœɐɑɒɔɘəɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏᵻ]|\u0329")
VOWEL_LETTER = regex.compile(r"[aeiouæøıаеиоуыэюяієαεηιουω\p{Hangul}\p{Han}\p{Devanagari}]")
"""In decomposed text. Arabic and Hebrew have none, as they seldom write their vowels."""
EXCEPTIONS = {
    "da": "ok w",
    "en": "etc ok uk usa",
    "es": "h",
    "et": "kod",
    "fr": "etc qu",
    "pt": "etc",
    "sv": "ca",
    "zh": "嗯",
}
"""Abbreviations that readers do say at length, and words that have no vowel or no sound."""
SOUNDS_A_LETTER = {"zh": 6, "hi": 2, "ar": 2.5, "he": 2.5}


def sounds(ipa):
    return len(
        regex.sub(r"[\p{M}\p{Lm}ʔ]|t(?=͡?[sʃɕʂ])|d(?=͡?[zʒʑ])", "", unicodedata.normalize("NFD", ipa))
    )


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_commonest_words_are_whole_have_vowels_and_are_not_spelled_out(code):
    language = LANGUAGES[code]
    own = regex.compile(rf"[[\p{{{language.script}}}&&\p{{L}}]\p{{M}}'·]+", regex.V1)
    words = [w for w in islice(chain.from_iterable(read_bins(code)), 2000) if own.fullmatch(w)]
    assert len(words) > 1500
    faults = []
    for word in set(words) - set(EXCEPTIONS.get(code, "").split()):
        ipa, letters = transcribe(word, language) or "", unicodedata.normalize("NFD", word)
        has_vowel = VOWEL_LETTER.search(letters.replace("и\u0306", ""))
        most = SOUNDS_A_LETTER.get(code, 1.25) * len(letters) + 2
        if len(word) == 1 and code not in ("zh", "ko", "hi"):
            most = 2 if frequency_list(code).describe(word).zipf >= 6.5 else 7
        if not ipa:  # As when the transcriber wrote anything that is not IPA.
            faults.append(f"{word} has no transcription")
        elif has_vowel and not VOWEL_SOUND.search(unicodedata.normalize("NFD", ipa)):
            faults.append(f"{word} has no vowel in /{ipa}/")
        elif (has_vowel or len(word) == 1 or language.direction == "rtl") and sounds(ipa) > most:
            faults.append(f"{word} is spelled out as /{ipa}/")
    assert not faults


@pytest.mark.parametrize(
    ("code", "words"),
    {
        "ar": "مدرسة=madrasa كَتَبَ=kataba",
        "ca": "col·legi=kullɛʒi col.legi=kullɛʒi coŀlegi=kullɛʒi",
        "cs": "pro=pro v=v vlk=vl̩k a=a",
        "da": "med=mɛð",
        "de": "gut=ɡuːt das=das",
        "el": "ο=o η=i κρίση=krisi ό,τι=oti",
        "en": "book=bʊk a=ə",
        "fi": "että=etːæ niin=niːn",
        "fr": "les=le y=i a-t-il=atil",
        "he": "הַיֶּלֶד=hajeled הָלַךְ=halaχ שָׁלוֹם=ʃalom בְּרֵאשִׁית=breʃit תַּפּוּחַ=tapuaχ יְלָדִים=jeladim",
        "it": "gli=ʎɪ",
        "pt": "é=ɛ ilha=iʎɐ",
        "ro": "şi=ʃi și=ʃi",
        "ru": "Москва=moskva кни́гу=knʲiɡu новая=novaja что=ʂto много=mnoɡo",
        "tr": "Işık=ɯʃɯk hâlâ=hala",
        "uk": "п’ять=pjɑtʲ моя=mɔjɑ",
        "zh": "手=ʂoʊ̯ 是=ʂɨ 們=mən",
    }.items(),
)
def test_transcriptions(code, words):
    wanted = dict(pair.split("=") for pair in words.split())
    found = {word: look_up(normal_form(word, LANGUAGES[code]), code).ipa for word in wanted}
    assert found == wanted


@pytest.mark.parametrize("word", ["1990", "Москва", "18te", "😀", "a.de/b", "XIX"])
def test_what_would_be_misread_has_no_transcription(word):
    assert transcribe(word, LANGUAGES["de"]) is None
