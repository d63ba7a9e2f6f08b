"""A scored text as the pages show it: its colours, its summary, and how far to trust it."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from predictor import CORE_MEASURES, LANGUAGES, NATIVE, READERS, TIER_NOTES, Language, Result
from predictor.heatmap import DEFAULT_SCALE, MEASURE_OF, Word, scales_of, with_heat, word_spans
from predictor.text import core
from webapp.display.site_model import error_note, site_measures
from webapp.jobs.updates import Update, read_result, read_update
from webapp.models import Job, printable

SLOWEST = 5
_NUMBER_COLUMNS = {
    "trt_ms": "Total time, ms",
    "trt_low_ms": "80% from",
    "trt_high_ms": "80% to",
    "trt_sd_ms": "SD, ms",
    "ffd_ms": "First fixation, ms",
    "fix_prob": "Chance of a fixation",
    "zipf": "Zipf",
}
_UNITS = {"": "", "%": ", share"}


def number_columns() -> dict[str, str]:
    """The heading of each field in the table of numbers."""
    return _NUMBER_COLUMNS | {
        MEASURE_OF[key]: scale.title + _UNITS.get(scale.unit, f", {scale.unit}")
        for key, scale in scales_of(set(site_measures()) - set(CORE_MEASURES)).items()
    }


@dataclass(frozen=True)
class ScoredText:
    """A text with its result, on one colour scale."""

    text: str
    result: Result
    update: Update
    """The last update of the job that scored it."""
    scale: str = DEFAULT_SCALE
    marked: frozenset[int] = frozenset()
    """The numbers of words to point out."""

    @property
    def word_count(self) -> int:
        return len(self.result["text"])

    @cached_property
    def words(self) -> list[Word]:
        return with_heat(self.result.records())

    @property
    def language(self) -> Language:
        return LANGUAGES[self.result.language]

    @property
    def data(self) -> dict[str, Any]:
        """What the page's script needs to draw the same words again with their numbers."""
        about = {"language": self.language.code, "detected": self.update["detected"]}
        about["readers"] = self.update.get("readers", NATIVE)
        return {"text": self.text, "words": self.words, "marked": sorted(self.marked), **about}

    @property
    def markup(self) -> SafeString:
        spans = word_spans(self.text, self.words, self.language, self.scale, self.marked)
        return SafeString(printable(spans))

    @property
    def rows(self) -> list[tuple[str, list[str]]]:
        names = number_columns()
        return [
            (printable(w["text"]), ["" if w.get(n) is None else str(w[n]) for n in names])
            for w in self.words
        ]

    @property
    def about(self) -> str:
        return about(self.update, self.result.languages()[1:])

    @property
    def expected_ms(self) -> float:
        return float(sum(self.result["expected_ms"]))

    @property
    def time(self) -> str:
        seconds = self.expected_ms / 1000
        return f"{seconds:.1f} s" if seconds < 90 else f"{seconds / 60:.1f} min"

    @property
    def pace(self) -> int:
        """Words a minute."""
        return round(60_000 * self.word_count / self.expected_ms)

    @property
    def slowest(self) -> list[dict[str, Any]]:
        texts, times = self.result["text"], self.result["trt_ms"]
        numbers = heapq.nlargest(SLOWEST, range(len(times)), times.__getitem__)
        return [{"number": n, "text": short_name(texts[n]), "trt_ms": times[n]} for n in numbers]


def short_name(word: str) -> str:
    name = printable(core(word[:200]) or word)
    return name if len(name) <= 30 else f"{name[:29]}…"


def about(update: Update, others: Sequence[str] = ()) -> str:
    """The main language and any others, their tiers, the typical error, and who scored it."""
    language, tier = LANGUAGES[update["language"]], update["tier"]
    tiers, readers = update.get("tiers", {}), update.get("readers", NATIVE)
    named = [f"{LANGUAGES[code].name} ({tiers.get(code, 'estimated')})" for code in others]
    return " ".join(
        [
            f"{language.name}{' (detected)' * update['detected']}: {tier}.",
            TIER_NOTES[tier],
            error_note(update["model"], language.code)
            if readers == NATIVE
            else f"Predicted for {READERS[readers]} readers, from fewer recordings.",
            *[f"Some paragraphs are scored as {' or '.join(named)}."] * bool(named),
            f"Scored by the {update['predictor']} predictor"
            f"{', standing in for the adapter' * update['stand_in']} ({update['model']}).",
        ]
    )


def page_update(job_id: int, after: int) -> Update:
    """An update with what the page needs to draw it."""
    update = read_update(job_id, after)
    if not update.get("language"):
        return update
    chunks = [chunk | {"words": with_heat(chunk["words"])} for chunk in update["chunks"]]
    shown = {"chunks": chunks, "about": about(update), "summary": None}
    is_whole = update["last"] and update["state"] == Job.State.DONE
    if is_whole and (result := read_result(job_id)).columns:  # Unless it was deleted meanwhile.
        scored = ScoredText("", result, update)
        shown["summary"] = render_to_string("parts/summary.html", {"scored": scored})
        shown["about"] = scored.about
    return update | shown
