"""The languages of a collection of texts, which decide for the texts that are too short to tell."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from predictor.text.detect import fit, guess_language, is_clearly, sample_of, unquoted, words_of
from predictor.text.scripts import main_script

Usual = Mapping[str, Sequence[str]]
"""Language codes by script, the commonest first. They need not be on offer."""

_LEAST_SHARE = 0.1
"""The share of a script's texts from which a second language is usual too."""
_JAPANESE = "ja"


def usual_languages(texts: Iterable[str]) -> dict[str, list[str]]:
    """The usual languages of some texts. A script has none unless one has half of its texts."""
    by_script = defaultdict(list)
    for sample in map(sample_of, texts):
        by_script[main_script(sample)].append(sample)
    by_script.pop("", None)
    commonest = sorted(by_script, key=lambda script: -len(by_script[script]))
    usual = {script: codes for script in commonest if (codes := _in_one_script(by_script[script]))}
    if 2 * len(by_script["Kana"]) > len(by_script["Han"]):  # A Japanese title may have no kana.
        usual["Han"] = [_JAPANESE]
    return usual


def _in_one_script(samples: Sequence[str]) -> list[str]:
    guesses = list(map(guess_language, samples))
    # A part of each, so that the first few do not decide.
    main = guess_language(" ".join(samples[:: len("".join(samples)) // 3000 + 1])[:3000])
    if main not in guesses and max(map(len, map(str.split, samples))) > 2:
        main = Counter(guesses).most_common(1)[0][0]  # A mixture can look like a third language.
    found = Counter(
        among_usual(it, code, [main]) for it, code in zip(samples, guesses, strict=True)
    )
    if not main or found[main] < len(samples) / 2:
        return []
    others = (code for code, n in found.most_common() if n >= _LEAST_SHARE * len(samples))
    return [main, *(code for code in others if code and code != main)]


def among_usual(sample: str, guess: str, usual: Sequence[str]) -> str:
    """The usual language that fits a sample best, unless it is clearly in the one guessed."""
    if guess in usual:
        return guess
    if usual[0] == _JAPANESE:  # Japanese has no simplified characters, and its code page has none.
        return guess if b"?" in sample.replace("?", "").encode("cp932", "replace") else _JAPANESE
    words = words_of(unquoted(sample))
    best = max(usual, key=partial(fit, words)) if len(usual) > 1 else usual[0]
    return guess if is_clearly(words, guess, best) else best
