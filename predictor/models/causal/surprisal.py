"""Each word's predictability, from the tokens of the text up to it."""

from abc import ABC, abstractmethod
from collections.abc import Container, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from predictor.features.providers import Predictability
from predictor.languages import LANGUAGES
from predictor.runtime.chunks import by_size
from predictor.runtime.supervision import checkpoint, interruptible
from predictor.runtime.threads import Pending, begin
from predictor.text.sentences import Block, Sentence

MAX_WINDOW_TOKENS = 1024
"""The most tokens that a model reads at once, with the one that starts a text."""
MAX_WORD_CHARACTERS = 200
HEAD_ROWS = 128
"""How many tokens get their probabilities at once. Each takes a row as long as the vocabulary."""

_PARAGRAPH_BREAK = "\n\n"
_NO_WORD = -1


class Window(NamedTuple):
    """A run of a text's tokens that the model reads at once."""

    tokens: np.ndarray
    rows: np.ndarray
    """The row in the answer of each token's word, or _NO_WORD for a token that is only context."""
    places: np.ndarray
    """The others' places among all of the text's tokens."""


class LanguageModel(ABC):
    """A causal language model that reads texts in windows.

    Windows start at fixed places among a text's tokens, so the sentences that are asked for, and
    whatever follows them, cannot move a word's context.
    """

    batch_tokens = 256

    def __init__(self, tokenizer: Tokenizer, start_token: int, positions: int, width: int) -> None:
        """`width` is that of the states that it gives, which may be none."""
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True  # So that "<|endoftext|>" in a text stays text.
        self.width, self._tokenizer, self._start_token = width, tokenizer, start_token
        self._overlap = min(positions, MAX_WINDOW_TOKENS) // 4
        self._stride = min(positions, MAX_WINDOW_TOKENS) - 1 - self._overlap
        self._remembered = lru_cache(maxsize=50_000)(self._tokens)
        self._break = self._tokens("a", f"{_PARAGRAPH_BREAK}a")[:-1]

    @abstractmethod
    def run(self, tokens: np.ndarray, scored: np.ndarray) -> np.ndarray:
        """A row for each scored token of a padded batch: its surprisal, the entropy, its state.

        `scored` holds indices into the flattened batch. The first two columns are in bits.
        """

    def begin(
        self, sentences: Sequence[Sentence], languages: Container[str] = LANGUAGES
    ) -> Pending[Predictability]:
        """Start reading the sentences that are in these languages."""
        windows: list[Window] = []
        firsts = np.cumsum([0, *map(len, sentences)])
        wanted = [
            pair for pair in zip(sentences, firsts, strict=False) if pair[0].language in languages
        ]
        for _, of_one_text in groupby(interruptible(wanted), lambda pair: id(pair[0].text)):
            windows += self._windows(list(of_one_text))
        batches = by_size(windows, lambda window: len(window.tokens), self.batch_tokens)
        running = [begin(self._run_batch, batch) for batch in reversed(batches)]
        return lambda: self._by_word([part.result() for part in running], firsts[-1])

    def _windows(self, sentences: list[tuple[Sentence, int]]) -> list[Window]:
        """The windows for some sentences of one text, each with its first row in the answer."""
        count = max(sentence.words_before + len(sentence) for sentence, _ in sentences)
        row_of = np.full(count + 1, _NO_WORD)
        for sentence, row in sentences:
            row_of[sentence.words_before :][: len(sentence)] = np.arange(len(sentence)) + row
        tokens, words = self._tokenised(sentences[0][0].text, count)
        scored = np.flatnonzero(row_of[words] != _NO_WORD)
        starts = np.maximum(scored - self._overlap, 0) // self._stride * self._stride
        windows = []
        for start in np.unique(starts):
            own = scored[slice(*starts.searchsorted([start, start + 1]))]
            rows = np.full(own[-1] + 1 - start, _NO_WORD)
            rows[own - start] = row_of[words[own]]
            windows.append(Window(tokens[start : own[-1] + 1], rows, own))
        return windows

    def _tokenised(self, text: Sequence[Block], count: int) -> tuple[np.ndarray, np.ndarray]:
        """The tokens of a text's first words, and the number of the word that each belongs to."""
        tokens: list[int] = []
        owners: list[int] = []
        number = 0
        for code, words in text:
            if number == count:
                break
            if number:
                tokens += self._break
                owners += [_NO_WORD] * len(self._break)
            before, space = f"a{_PARAGRAPH_BREAK}" if number else "", ""
            between = " " * (LANGUAGES[code].segmenter == "spaces")
            for word in words[: count - number]:
                its = self._remembered(before, space + word[:MAX_WORD_CHARACTERS])
                tokens += its
                owners += [number] * len(its)
                before, space, number = "a", between, number + 1
        return np.array(tokens, np.int64), np.array(owners, np.int64)

    def _tokens(self, before: str, text: str) -> list[int]:
        """The tokens that a string gets behind another. Many tokenizers treat a start apart."""
        checkpoint()
        encoding = self._tokenizer.encode(before + text, add_special_tokens=False)
        ends = (end for _, end in encoding.offsets)
        return [token for token, end in zip(encoding.ids, ends, strict=True) if end > len(before)]

    def _run_batch(self, batch: list[Window]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The scored tokens' rows in the answer, their places in their texts, and their values."""
        tokens = np.full((len(batch), 1 + len(batch[-1].tokens)), self._start_token, np.int64)
        rows = np.full_like(tokens, _NO_WORD)
        for line, window in enumerate(batch):
            tokens[line, 1 : 1 + len(window.tokens)] = window.tokens
            rows[line, 1 : 1 + len(window.tokens)] = window.rows
        scored = np.flatnonzero(rows != _NO_WORD)
        order = np.concatenate([window.places for window in batch])
        return rows.ravel()[scored], order, self.run(tokens, scored)

    def _by_word(
        self, parts: list[tuple[np.ndarray, np.ndarray, np.ndarray]], words: int
    ) -> Predictability:
        table = np.full((words, 3 + self.width), np.nan, np.float32)
        if parts:
            rows, places, values = map(np.concatenate, zip(*parts, strict=True))
            order = np.lexsort((places, rows))
            read, firsts, counts = np.unique(rows[order], return_index=True, return_counts=True)
            table[read, 0] = np.add.reduceat(values[order, 0], firsts)
            table[read, 1:3] = values[order[firsts], :2]
            table[read, 3:] = values[order[firsts + counts - 1], 2:]
        return Predictability(table[:, 0], table[:, 1], table[:, 2], table[:, 3:])
