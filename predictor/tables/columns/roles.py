"""The roles that a column can have, and the names that usually go with each."""

from dataclasses import dataclass
from functools import lru_cache

import regex

from predictor.tables.cells import name_key

IGNORED = "none"
"""The role of a column that only passes through."""


@dataclass(frozen=True)
class Role:
    label: str
    meaning: str
    names: str = ""
    """The usual column names, as a pattern over `name_key`."""
    several: bool = False
    """Whether more than one column may have the role."""
    measure: str = ""
    """The measure that the column's values are observations of."""


_ID = "(id|no|nr|num|number|index|idx|nummer)"
_PLACE = f"({_ID}|pos|position)"
_CRITICAL = "(target|critical|crit|cw|ziel)"
_TRIAL = f"trial({_ID}|label)?"
_ANY_TIME = "rt|readingtime|lesezeit|observed"
"""The names of a time that need not be a word's, or an eye tracker's."""


def _observed(label: str, measure: str, names: str) -> Role:
    pattern = f"(observed|mean|avg)?({names})(avg|mean)?(ms|msec|s|sec|secs|seconds)?"
    return Role(f"Observed {label}", f"observed {label}", pattern, measure=measure)


ROLES = {
    "word": Role(
        "Word",
        "a word or interest area, in a table with a row for each",
        "word|words|token|ialabel|wordform|wort|woord|palabra|mot|parola|ord|interestarea",
    ),
    "text": Role(
        "Text",
        "a sentence or longer text, or one region of it",
        r"text|texts|sentence|sentences|stimulus|stimuli|stim|passage|paragraph|satz|zin|"
        r"(sentence|stimulus|region|item)text|(region|reg|r)\d+",
        several=True,
    ),
    "condition_text": Role(
        "Text of one condition", "a text, in the condition that the column is named for", "", True
    ),
    "item": Role(
        "Item",
        "which text or item",
        f"(text|item|stimulus|stim|passage|paragraph|story|doc|document|speech|article|set){_ID}|"
        "item|story|set|experiment|exp|expt",
        several=True,
    ),
    "sentence": Role("Sentence number", "which sentence", f"(sentence|sent|satz){_ID}|sent"),
    "position": Role(
        "Word number",
        "the word's place in its text",
        f"(word|token|wort){_PLACE}|iaid|position|pos|zone|wnum",
    ),
    "condition": Role(
        "Condition",
        "a condition or factor",
        r"(condition|cond|factor|faktor)([a-z\d]|name|label|code)?|bed|bedingung|conditie|condición",
        several=True,
    ),
    "filler": Role("Filler", "says which rows are fillers", "(is)?(filler|füller)"),
    "region": Role("Region", "which region the row is", f"(region|roi)({_ID}|name|label)?"),
    "target": Role(
        "Critical word",
        "the critical word or words, or a flag on their rows",
        f"(is)?{_CRITICAL}(word|words|wort)?",
    ),
    "target_position": Role(
        "Critical word's number", "the critical word's place", f"{_CRITICAL}(word)?{_PLACE}"
    ),
    "target_region": Role(
        "Critical region",
        "the critical region's name or number",
        f"{_CRITICAL}(region|roi|ia|area|zone){_PLACE}?",
    ),
    "participant": Role(
        "Participant or trial",
        "who read, or which trial",
        f"(participant|subject|subj|reader|pp|vp)({_ID}|label)?|recordingsessionlabel|{_TRIAL}",
        several=True,
    ),
    "language": Role("Language", "the language", "language|lang|languagecode|locale"),
    "observed": _observed(
        "total time",
        "trt_ms",
        "trt|tft|tvt|totaltime|total(reading|fixation|viewing)(time|duration)|(ia)?dwelltime|"
        f"wordtotal(fixdur|readingtime)|{_ANY_TIME}",
    ),
    "observed_ffd": _observed(
        "first fixation", "ffd_ms", "ffd|(ia|word)?firstfix(ation)?(dur|duration)?"
    ),
    "observed_gaze": _observed(
        "gaze duration",
        "gaze_ms",
        "gd|fprt|(word)?gaze(dur|duration)?|(ia)?firstrun(dwelltime|dur)|"
        "(word)?firstpass(dur|duration|time|readingtime)",
    ),
    "observed_go_past": _observed(
        "go-past time",
        "go_past_ms",
        "gp|gpt|rpd|(word|firstrun)?gopast(time|dur|duration)?|(ia)?regressionpath(duration)?",
    ),
    "observed_fixations": _observed(
        "number of fixations", "fixations", "(n|numberof)?fixations|nfix|(ia|word)?fixationcount"
    ),
    "observed_skip": _observed("first-pass skips", "first_pass_prob", "(ia|word|firstrun)?skip"),
    "observed_regression": _observed(
        "regressions out", "regress_prob", "regression|(ia|p|firstrun)?reg(ress|ression)?out"
    ),
    "observed_first_pass": _observed(
        "share fixated in first pass", "first_pass_prob", "pfirstpass"
    ),
    "observed_fixated": _observed("share fixated", "fix_prob", "p?fixated|fixprob"),
    "observed_ffd_sd": _observed("SD of first fixations", "ffd_sd_ms", "ffd(std|sd)"),
    "observed_trt_sd": _observed("SD of total times", "trt_sd_ms", "trt(std|sd)"),
}
TARGETS = ("target", "target_position", "target_region")

_PATTERNS = {name: regex.compile(role.names) for name, role in ROLES.items() if role.names}
_TEXT_HINT = regex.compile("sent|satz|sätze|text|stim|material|target|passage|phrase|frase|zin")
_VAGUE_TIME = regex.compile(_observed("", "", _ANY_TIME).names)


def role_of(column_name: str) -> str | None:
    return _role_of(column_name[:60])


@lru_cache(4096)
def _role_of(column_name: str) -> str | None:
    key = name_key(column_name)
    return next((role for role, pattern in _PATTERNS.items() if pattern.fullmatch(key)), None)


def names_text(column_name: str) -> bool:
    return role_of(column_name) in ("word", "text")


def hints_at_text(column_name: str) -> bool:
    """Whether a name such as `Target sentence` holds a word for a text."""
    return bool(_TEXT_HINT.search(name_key(column_name[:60])))


def names_any_time(column_name: str) -> bool:
    return bool(_VAGUE_TIME.fullmatch(name_key(column_name)))


def names_trial(column_name: str) -> bool:
    return bool(regex.fullmatch(_TRIAL, name_key(column_name)))
