"""A scored text as the pages show it: its colours, its summary, and how far to trust it."""

import heapq
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from django.conf import settings
from django.template.loader import render_to_string
from django.utils.html import escape
from django.utils.safestring import SafeString

from predictor import LANGUAGES, ModelUnavailableError
from predictor.languages import TIER_NOTES, Language
from predictor.models.card import model_card
from predictor.text.spelling import core
from webapp.display.scales import DEFAULT_MEASURE, SHADES, Word, with_heat
from webapp.jobs.updates import Update, all_words, read_update
from webapp.models import Job, printable

SLOWEST = 5
NUMBER_COLUMNS = {
    "trt_ms": "Total time, ms",
    "trt_low_ms": "80% from",
    "trt_high_ms": "80% to",
    "trt_sd_ms": "SD, ms",
    "ffd_ms": "First fixation, ms",
    "fix_prob": "Chance of a fixation",
    "zipf": "Zipf",
}


@dataclass(frozen=True)
class Shown:
    text: str
    update: Update
    """The job's last update, with all its `words`."""
    measure: str = DEFAULT_MEASURE
    marked: frozenset[int] = frozenset()
    """The numbers of words to point out."""

    @cached_property
    def words(self) -> list[Word]:
        return with_heat(self.update["words"])

    @property
    def language(self) -> Language:
        return LANGUAGES[self.update["language"]]

    @property
    def data(self) -> dict[str, Any]:
        """For the page's script, which draws the same words again with their numbers."""
        about = {"language": self.language.code, "marked": sorted(self.marked)}
        return {"text": self.text, "words": self.words, **about}

    @property
    def markup(self) -> SafeString:
        parts, position = [], 0
        for number, word in enumerate(self.words):
            shade = round(word["heat"][self.measure] * SHADES)
            classes = f"word h{shade}{' marked' * (number in self.marked)}"
            gap = escape(self.text[position : word["start"]])
            parts.append(f'{gap}<span class="{classes}">{escape(word["text"])}</span>')
            position = word["end"]
        return SafeString(printable("".join(parts) + escape(self.text[position:])))

    @property
    def rows(self) -> list[tuple[str, list[str]]]:
        return [(printable(w["text"]), [str(w[n]) for n in NUMBER_COLUMNS]) for w in self.words]

    @property
    def about(self) -> str:
        return about(self.update)

    @property
    def expected_ms(self) -> float:
        return float(sum(word["expected_ms"] for word in self.update["words"]))

    @property
    def time(self) -> str:
        seconds = self.expected_ms / 1000
        return f"{seconds:.1f} s" if seconds < 90 else f"{seconds / 60:.1f} min"

    @property
    def pace(self) -> int:
        """In words a minute."""
        return round(60_000 * len(self.update["words"]) / self.expected_ms)

    @property
    def slowest(self) -> list[dict[str, Any]]:
        words = self.update["words"]
        numbers = heapq.nlargest(SLOWEST, range(len(words)), lambda n: words[n]["trt_ms"])
        return [
            {"number": n, "text": short_name(words[n]["text"]), "trt_ms": words[n]["trt_ms"]}
            for n in numbers
        ]


def short_name(word: str) -> str:
    name = printable(core(word[:200]) or word)
    return name if len(name) <= 30 else f"{name[:29]}…"


def about(update: Update) -> str:
    """The language, its tier, the typical error, and who scored it."""
    language = LANGUAGES[update["language"]]
    error = _typical_errors(update["predictor"], update["model"]).get(language.code)
    return " ".join(
        [
            f"{language.name}{' (detected)' * update['detected']}: {language.tier}.",
            TIER_NOTES[language.tier],
            f"A word's total time is typically off by {error:.0f} ms."
            if error
            else "The error in this language has not been measured.",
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
    summary = None
    if update["last"] and update["state"] == Job.State.DONE and (words := all_words(job_id)):
        shown = Shown("", update | {"words": words})
        summary = render_to_string("parts/summary.html", {"shown": shown})
    return update | {"chunks": chunks, "about": about(update), "summary": summary}


@lru_cache(maxsize=8)
def _typical_errors(predictor: str, version: str) -> dict[str, float]:
    """Held-out mean absolute errors, if this process has the card of the model that scored."""
    try:
        card = model_card(predictor, settings.MODEL_DIR)
    except ModelUnavailableError:
        return {}
    is_its_card = version.startswith((card["version"], card["trained_as"]))
    tested = [row for row in card["trained"] if row["figures"] and is_its_card]
    return {row["language"].code: row["figures"]["trt_mae_ms"] for row in tested}
