"""Turns sentences into batches of word pieces that remember which word they came from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from predictor.runtime.chunks import by_size
from predictor.runtime.supervision import checkpoint, interruptible
from predictor.text.sentences import Sentence
from predictor.text.spelling import unpointed

TOKENIZER = "tokenizer.json"
MAX_WORD_PIECES = 16
"""The most pieces of one word, such as a URL, that the backbone sees."""
MAX_WINDOW_PIECES = 256
"""The most pieces in a window. A longer sentence is cut into several, between words."""

_START, _PAD, _END, _UNKNOWN = 0, 1, 2, 3
# The vocabulary holds "<s>" and its kin as ordinary pieces, and marks word starts with "▁".
_DEFUSED = str.maketrans("<▁", "‹_")


@dataclass(frozen=True)
class Window:
    first_row: int
    """The index of its first word among all the words given."""
    words: list[list[int]]
    size: int


@dataclass(frozen=True)
class Batch:
    piece_ids: np.ndarray
    """The pieces' ids, padded, with a row for each window."""
    mask: np.ndarray
    piece_words: np.ndarray
    """Each piece's index in `rows`; len(rows) for markers and padding."""
    rows: np.ndarray


class WordTokenizer:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self.mask_id: int = self._tokenizer.token_to_id("<mask>")
        self._remembered = lru_cache(maxsize=50_000)(self._pieces)

    def windows(self, sentences: Sequence[Sentence]) -> list[Window]:
        # Each word is tokenised alone, so no character can shift pieces to a neighbour.
        windows: list[Window] = []
        row = 0
        for sentence in interruptible(sentences):
            words: list[list[int]] = []
            size = 2
            for word in sentence.words:
                pieces = self._remembered(word[:200])
                if size + len(pieces) > MAX_WINDOW_PIECES:
                    windows.append(Window(row - len(words), words, size))
                    words, size = [], 2
                words.append(pieces)
                size += len(pieces)
                row += 1
            windows.append(Window(row - len(words), words, size))
        return windows

    def _pieces(self, word: str) -> list[int]:
        checkpoint()
        spaced = " " + unpointed(word).translate(_DEFUSED)
        encoding = self._tokenizer.encode(spaced, add_special_tokens=False)
        return encoding.ids[:MAX_WORD_PIECES] or [_UNKNOWN]


def batches(windows: Sequence[Window], max_pieces: int) -> Iterator[Batch]:
    """Windows of like size together, within a budget of pieces that counts the padding."""
    return map(_padded, by_size(windows, lambda window: window.size, max_pieces))


def in_word_order(parts: Sequence[Batch], outputs: np.ndarray) -> np.ndarray:
    """The outputs in the words' order. They come with a row for each row of each batch in turn."""
    return outputs[np.argsort(np.concatenate([batch.rows for batch in parts]))]


def _padded(windows: Sequence[Window]) -> Batch:
    rows = np.concatenate([np.arange(len(w.words)) + w.first_row for w in windows])
    sizes = np.array([window.size for window in windows])
    piece_ids = np.full((len(windows), sizes.max()), _PAD, np.int64)
    piece_words = np.full_like(piece_ids, len(rows))
    done = 0
    for line, window in enumerate(windows):
        piece_ids[line, : window.size] = [_START, *chain.from_iterable(window.words), _END]
        indices = np.arange(done, done + len(window.words))
        piece_words[line, 1 : window.size - 1] = np.repeat(indices, list(map(len, window.words)))
        done += len(window.words)
    mask = (np.arange(sizes.max()) < sizes[:, None]).astype(np.int64)
    return Batch(piece_ids, mask, piece_words, rows)
