"""The columns of a per-reader report."""

from typing import NamedTuple


class Column(NamedTuple):
    meaning: str
    role: str
    """The role by which it is found, if it is not named."""


COLUMNS = {
    "reader": Column("who read", "participant"),
    "text": Column("which text; several names may be joined by commas", "item"),
    "position": Column("the word's place in its text", "position"),
    "word": Column("the word", "word"),
    "ffd": Column("first fixation duration", "observed_ffd"),
    "trt": Column("total reading time", "observed"),
    "gaze": Column("gaze duration", "observed_gaze"),
    "go_past": Column("go-past time", "observed_go_past"),
    "fixations": Column("the number of fixations", "observed_fixations"),
    "skip": Column("1 if the word was skipped in first pass", "observed_skip"),
    "regression": Column("1 if it was left backwards in first pass", "observed_regression"),
}
MEASURED = ["ffd", "trt", "gaze", "go_past", "fixations", "skip", "regression"]
"""The columns of which a report needs only one."""
