"""Scores a table's passages, each distinct one once."""

import marshal
import sqlite3
import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import accumulate, islice

import orjson

from predictor.errors import InputError
from predictor.models.base import Model
from predictor.scoring import Scores, in_chunks, score_sentences
from predictor.tables.passages import Block, Corpus, Passage
from predictor.text.prepare import prepare_text, prepare_words
from predictor.text.sentences import Sentence
from predictor.threads import Pending, ahead, giving_way


@dataclass
class Result:
    """A passage's words and their scores, or the reason why it has none."""

    language: str = ""
    words: list[str] = field(default_factory=list)
    pieces: list[int] = field(default_factory=list)
    """For each word, the piece of the passage in which it starts."""
    scores: list[Scores] = field(default_factory=list)
    problem: str = ""

    def words_of(self, piece: int) -> range:
        return range(bisect_left(self.pieces, piece), bisect_right(self.pieces, piece))

    def scores_of(self, pieces: range) -> list[Scores]:
        first, stop = (bisect_left(self.pieces, piece) for piece in (pieces.start, pieces.stop))
        return self.scores[first:stop]

    def to_bytes(self) -> bytes:
        return zlib.compress(orjson.dumps(vars(self)), 1)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Result":
        return cls(**orjson.loads(zlib.decompress(data)))


ScoredBlock = tuple[Block, Mapping[str, Result]]
"""A block, and a result for the digest of each of its passages."""

Scorer = Callable[[Sequence[Passage]], Pending[list[Result]]]


def score_passages(model: Model, passages: Sequence[Passage]) -> Pending[list[Result]]:
    prepared = [_prepare(passage) for passage in giving_way(passages)]
    scores = score_sentences(model, [s for _, sentences in prepared for s in sentences])

    def results() -> list[Result]:
        for result, _ in prepared:
            result.scores = list(islice(scores, len(result.words)))
        return [result for result, _ in prepared]

    return results


def _prepare(passage: Passage) -> tuple[Result, list[Sentence]]:
    try:
        if passage.segmented:
            text = prepare_words(passage.pieces, passage.language)
            pieces = [start for start, _ in text.spans]
            words = [passage.pieces[piece] for piece in pieces]
        else:
            # A line break parts regions as a space would, but does not segment Chinese.
            whole = "".join(f"{piece}\n" for piece in passage.pieces if piece)
            text = prepare_text(whole, passage.language)
            ends = list(accumulate(len(piece) + bool(piece) for piece in passage.pieces))
            pieces = [bisect_right(ends, start) for start, _ in text.spans]
            words = [whole[start:end] for start, end in text.spans]
    except InputError as error:
        return Result(problem=str(error)), []
    return Result(text.language.code, words, pieces), text.sentences


def score_corpus(
    score: Scorer,
    corpus: Corpus,
    progress: Callable[[int], object] = lambda words: None,
    chunks_ahead: int = 1,
) -> Iterator[ScoredBlock]:
    """Score without a queue. Results wait on disk in case their text comes again."""
    seen: set[str] = set()

    def begin(blocks: list[Block]) -> tuple[list[Block], list[str], Pending[list[Result]]]:
        new = {p.digest: p for block in blocks for p, _ in block.passages if p.digest not in seen}
        seen.update(new)
        return blocks, list(new), score(list(new.values()))

    chunks = in_chunks(corpus.blocks(), lambda block: block.words, 500, 8000)
    with closing(sqlite3.connect("")) as store:
        store.execute("CREATE TABLE results (digest TEXT PRIMARY KEY, result BLOB)")
        for blocks, digests, scored in ahead(map(begin, chunks), chunks_ahead):
            results = dict(zip(digests, scored(), strict=True))
            stored = [(digest, marshal.dumps(vars(result))) for digest, result in results.items()]
            store.executemany("INSERT INTO results VALUES (?,?)", stored)
            for block in blocks:
                for digest in {passage.digest for passage, _ in block.passages} - results.keys():
                    found = store.execute("SELECT result FROM results WHERE digest=?", [digest])
                    results[digest] = Result(**marshal.loads(found.fetchone()[0]))
                progress(block.words)
                yield block, results
