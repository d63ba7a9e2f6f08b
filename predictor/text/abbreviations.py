"""Stops that end no sentence: those of abbreviations, ordinals and quoted questions."""

from collections.abc import Sequence

import regex

from predictor.languages import Language
from predictor.text.frequency import opens_sentence
from predictor.text.spelling import core

_LISTS = {
    "ca": "av aprox art cap dra núm pàg prof sra",
    "cs": "apod cca doc ing judr kap mudr mil mj např odst okr prof resp rndr ul",
    "da": "adm alm ang ca dir ekskl evt fig fhv hhv iflg inkl jan feb aug sept okt nov dec mia mio "
    "prof tlf",
    "de": "abb abs anm bzw ca ehem etc evtl exkl hrsg inkl jun kap mio mrd prof sen sog tel usw",
    "el": "αρ αριθ δισ εκ εκατ καθ κα οδ σελ τηλ",
    "en": "approx apr aug capt col dec dept eq feb fig gen gov jan nov oct prof rep rev sen "
    "sept vol",
    "es": "aprox art av avda cap dña dra ing lic núm pág prof sra srta ud uds",
    "et": "ca nn prof sealh tel",
    "fi": "esim huom klo milj prof puh",
    "fr": "av apr art chap env mme mlle prof tél vol",
    "hi": "डॉ प्रो रु श्री सं पं",
    "hu": "id ifj ill jan febr márc ápr aug szept okt nov dec özv prof tel ún",
    "id": "hlm ir jend kab kec no prof",
    "it": "art avv dott ing on pag prof sen sig tel",
    "nb": "adm ca dir evt ekskl inkl jan feb aug sept okt nov des mill prof tlf",
    "nl": "bijv ca dhr excl incl ing ir mevr ong prof tel",
    "pl": "al abp doc gen godz im inż ok os pl prof tel tys ul ust woj",
    "pt": "aprox art av cap dra eng pág prof sra tel",
    "ro": "alin aprox art dna ing jud pag prof",
    "ru": "акад англ им кв коп млрд напр обл пер пос проф рис руб стр тел тыс ул",
    "sv": "ang ca enl exkl inkl jan feb aug sept okt nov dec milj prof resp tel",
    "tr": "av alb cad doç mah no öğr örn prof sok tel uzm",
    "uk": "акад англ вул ім коп напр обл просп проф рис тел тис",
}
"""Abbreviations that stand before names and numbers, and that their shape does not give away."""
_KNOWN = {code: frozenset(words.split()) for code, words in _LISTS.items()}

# Letters between dots (bl.a.), one letter (J.), or a few without a vowel (kl., Mr.).
_ABBREVIATED = regex.compile(
    r"(?:\p{L}{1,4}\.-?){1,4}\p{L}{1,4}|[\p{Lu}\p{Ll}\p{Arabic}]"
    r"|(?i:[b-df-hj-np-tv-xzłśščžбвгджзклмнпрстфхцчшщ])[b-df-hj-np-tv-xzłśščžбвгджзклмнпрстфхцчшщ]{1,3}"
)
_ORDINAL = regex.compile(r"(?:\d{1,3}\.?[-–/.])?\d{1,3}|[IVX]{1,6}")
_DATE_PART = regex.compile(r"\d{1,2}\.|\d{4}\.")
_GERMAN_ARTICLE = regex.compile(
    r"(?i)[ai]m|[bvz]\w{1,2}m|zur|de[mnrs]|d(?:ie|as)|(?:[ms]?ein|ihr|jed)\w*"
)
_EXCLAIMED = regex.compile(r"[?!؟…][\"'«»)]\p{Pd}?\Z")
_OPENS_QUOTE = regex.compile(r"[\"'«»\p{Pd}\p{Han}]")
_ANOTHER = regex.compile(r"\p{L}{1,4}\.\p{P}?")


def goes_on(words: Sequence[str], cut: int, language: Language) -> bool:
    """Whether a sentence goes on after `words[cut - 1]`, which looks like the end of one."""
    last, following = core(words[cut - 1]).rpartition("'")[2], words[cut]
    if _EXCLAIMED.search(words[cut - 1]):  # "Why?" she asked.
        return not (opens_sentence(following, language.code) or _OPENS_QUOTE.match(following))
    if not words[cut - 1].endswith(f"{last}.") or not last:
        return following.islower() and not words[0].islower()
    if last.isdigit() and len(last) == 4:  # A year has a full stop in Hungarian and Korean dates.
        is_date = following.islower() or bool(_DATE_PART.fullmatch(following))
        return is_date and (language.dotted_ordinals or language.code == "ko")
    if _ORDINAL.fullmatch(last) and (language.dotted_ordinals or language.code == "ko"):
        after_article = language.code == "de" and _GERMAN_ARTICLE.fullmatch(words[max(cut - 2, 0)])
        return bool(after_article) or not opens_sentence(following, language.code)
    if last.lower() in _KNOWN.get(language.code, ()) or _ABBREVIATED.fullmatch(last):
        return bool(_ANOTHER.fullmatch(following)) or not opens_sentence(following, language.code)
    # Any other short word before a lower-case one, where sentences do start with capitals.
    return len(last) <= 5 and following.islower() and not words[0].islower()
