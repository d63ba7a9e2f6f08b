"""A model-written paragraph of news in each language, as a list of its sentences.

Each has quotation marks, numbers, a date, names and abbreviations as its language writes them.
"""

from pathlib import Path

_PARAGRAPHS = Path(__file__).with_suffix(".txt").read_text("utf-8").strip().split("\n\n")

NEWS = {code: sentences for code, *sentences in map(str.splitlines, _PARAGRAPHS)}


def paragraph(code):
    return ("" if code == "zh" else " ").join(NEWS[code])
