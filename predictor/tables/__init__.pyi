from .choices import (
    FILE_SETTINGS,
    PROPERTIES,
    SETTINGS,
    Choices,
    Decision,
    Question,
    UnclearError,
)
from .columns.roles import IGNORED, ROLES
from .columns.understanding import COLUMN_FACTOR, Reading, understand
from .corpus import Corpus
from .files.decoding import ENCODINGS
from .files.layout import Layout
from .files.reading import TableFile, read_table
from .files.sources import BLOCK_BYTES
from .fit import PLOT_POINTS
from .insights import Insights, as_table, text_label, text_totals
from .limits import DEFAULT_LIMITS, Limits
from .output import Output, word_table
from .passages import Passage
from .survey import Survey
from .table import Records
from .table_scoring import ScoredBlock, score_passages
from .writing import FORMATS, Format

__all__ = [
    "BLOCK_BYTES",
    "COLUMN_FACTOR",
    "DEFAULT_LIMITS",
    "ENCODINGS",
    "FILE_SETTINGS",
    "FORMATS",
    "IGNORED",
    "PLOT_POINTS",
    "PROPERTIES",
    "ROLES",
    "SETTINGS",
    "Choices",
    "Corpus",
    "Decision",
    "Format",
    "Insights",
    "Layout",
    "Limits",
    "Output",
    "Passage",
    "Question",
    "Reading",
    "Records",
    "ScoredBlock",
    "Survey",
    "TableFile",
    "UnclearError",
    "as_table",
    "read_table",
    "score_passages",
    "text_label",
    "text_totals",
    "understand",
    "word_table",
]
