"""The queues, and which of them a piece of work belongs in.

Each has its own threads in every worker, and holds work of about one size. So small work never
waits behind large, whoever sent it.
"""

from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from webapp.scheduling import Priority

PASTES, LONG_PASTES = "pastes", "long-paste"
TABLES, LONG_TEXTS = "tables", "long-text"
FILES = ("files-s", "files-m", "files")
"""The queues for planning and summarising an upload, by `size_class`."""


class Queue(NamedTuple):
    priority: Priority
    consumers: int
    """Its threads in a worker. While one waits for inference, a second prepares a chunk."""
    polling_seconds: float
    """How often they poll the in-memory broker, which cannot wake them."""


QUEUES = {
    PASTES: Queue(Priority.URGENT, 2, 0.003),
    LONG_PASTES: Queue(Priority.NORMAL, 2, 0.02),
    TABLES: Queue(Priority.BULK, 2, 0.05),
    LONG_TEXTS: Queue(Priority.BULK, 1, 0.2),
    FILES[0]: Queue(Priority.NORMAL, 1, 0.05),
    FILES[1]: Queue(Priority.BULK, 1, 0.05),
    FILES[2]: Queue(Priority.BULK, 1, 0.05),
}

SHORT_PASTE_CHARACTERS = 2_400
_FILE_BYTES = (20_000, 2_000_000)
_CHARACTERS_A_WORD = 8


def paste_queue(text: str) -> str:
    return PASTES if len(text) <= SHORT_PASTE_CHARACTERS else LONG_PASTES


def size_class(file_bytes: int) -> int:
    """A file's size class: 0 for small, 1 for medium and 2 for large."""
    return bisect_left(_FILE_BYTES, file_bytes)


def cost(words: int, texts: Iterable[str]) -> int:
    """The work of scoring these texts, in ordinary words. Long words count as several.

    The network's work follows the word pieces and the transcribers' the letters. A piece takes at
    least one character, so characters bound both, also in a process that has no tokenizer.
    """
    return max(words, sum(map(len, texts)) // _CHARACTERS_A_WORD)
