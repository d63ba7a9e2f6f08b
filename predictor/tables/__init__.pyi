from .fit import PLOT_POINTS
from .insights import Insights, as_table, text_label, text_totals
from .limits import DEFAULT_LIMITS, Limits
from .output import Output, word_table
from .passages import Corpus, Passage
from .reading import read_table
from .roles import IGNORED, ROLES, ColumnRoles, check_roles, chosen_names, guess_roles
from .sources import BLOCK_BYTES, text_source
from .table import Records, Table
from .table_scoring import ScoredBlock, score_passages
from .writing import FORMATS, Format

__all__ = [
    "BLOCK_BYTES",
    "DEFAULT_LIMITS",
    "FORMATS",
    "IGNORED",
    "PLOT_POINTS",
    "ROLES",
    "ColumnRoles",
    "Corpus",
    "Format",
    "Insights",
    "Limits",
    "Output",
    "Passage",
    "Records",
    "ScoredBlock",
    "Table",
    "as_table",
    "check_roles",
    "chosen_names",
    "guess_roles",
    "read_table",
    "score_passages",
    "text_label",
    "text_source",
    "text_totals",
    "word_table",
]
