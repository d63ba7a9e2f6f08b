"""The columns of a per-reader report."""

from typing import NamedTuple


class Column(NamedTuple):
    meaning: str
    names: str
    """Its usual names, which are ours and those of EyeLink's Data Viewer."""


COLUMNS = {
    "reader": Column(
        "who read", "reader RECORDING_SESSION_LABEL participant_id participant subject"
    ),
    "text": Column("which text; several names may be joined by commas", "text_id"),
    "position": Column("the word's place in its text", "word_id IA_ID"),
    "word": Column("the word", "word IA_LABEL"),
    "ffd": Column("first fixation duration in ms", "ffd IA_FIRST_FIXATION_DURATION"),
    "trt": Column("total reading time in ms", "trt IA_DWELL_TIME"),
    "gaze": Column("gaze duration in ms", "gaze IA_FIRST_RUN_DWELL_TIME"),
    "go_past": Column("go-past time in ms", "go_past IA_REGRESSION_PATH_DURATION"),
    "fixations": Column("the number of fixations", "fixations IA_FIXATION_COUNT"),
    "skip": Column("1 if the word was skipped in first pass", "skip IA_SKIP"),
    "regression": Column(
        "1 if it was left backwards in first pass", "regression IA_REGRESSION_OUT"
    ),
}
MEASURED = ["ffd", "trt", "gaze", "go_past", "fixations", "skip", "regression"]
"""The columns of which a report needs only one."""
