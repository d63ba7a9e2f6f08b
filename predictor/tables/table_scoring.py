"""Scores a table's passages, each distinct one once."""

import sqlite3
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from itertools import accumulate

from predictor.errors import InputError
from predictor.languages import LANGUAGES
from predictor.models.model import Model
from predictor.result import Result
from predictor.runtime.chunks import ahead, in_chunks
from predictor.runtime.supervision import interruptible
from predictor.runtime.threads import Pending
from predictor.tables.corpus import Corpus
from predictor.tables.passages import Block, Passage
from predictor.tables.table import WordList
from predictor.text.prepare import Text, prepare_text, prepare_words
from predictor.text.sentences import Sentence
from predictor.text.words import find_words

ScoredBlock = tuple[Block, Mapping[str, Result]]
"""A block, and a result for the digest of each of its passages."""

Scorer = Callable[[Sequence[Passage]], Pending[list[Result]]]

EMPTY = "The cell is empty. If it holds a formula, that was saved without its value."


def score_passages(model: Model, passages: Sequence[Passage]) -> Pending[list[Result]]:
    prepared = [_prepare(passage, model) for passage in interruptible(passages)]
    scores = model.begin([sentences for _, sentences in prepared])

    def results() -> list[Result]:
        for (result, _), columns in zip(prepared, scores(), strict=True):
            if not result.problem:
                result.columns |= columns
        return [result for result, _ in prepared]

    return results


def _prepare(passage: Passage, model: Model) -> tuple[Result, list[Sentence]]:
    """A result that has its words but no scores yet, and the sentences to score."""
    if not any(passage.segments):
        return Result(problem=EMPTY), []
    is_split = passage.segmented or any(isinstance(s, WordList) for s in passage.segments)
    try:
        text, words, segments = (_from_words if is_split else _from_regions)(passage)
        model.check_readers(text.sentences)
    except InputError as error:
        return Result(problem=str(error)), []
    return Result(text.language.code, {"text": words, "segment": segments}), text.sentences


def _from_words(passage: Passage) -> tuple[Text, list[str], list[int]]:
    """A passage that the user has split, with each word's spelling and segment."""
    given = passage.segments
    if not passage.segmented and any(it and not isinstance(it, WordList) for it in given):
        raise InputError("Give every region of a text as a list of words, or none.")
    owners: Sequence[int] = range(len(given))
    if not passage.segmented or " " in "".join(given):
        lists = [it.words if isinstance(it, WordList) else _area_words(it) for it in given]
        owners = [number for number, words in enumerate(lists) for _ in words]
        given = [word for words in lists for word in words]
    text = prepare_words(given, passage.language, passage.usual)
    return text, [given[n] for n, _ in text.spans], [owners[n] for n, _ in text.spans]


def _area_words(area: str) -> Sequence[str]:
    """The words that spaces part in an interest area. `12 %` is one word."""
    found = find_words(area, LANGUAGES["en"]) if " " in area else ()
    return [area[word.start : word.end] for word in found] if len(found) > 1 else [area]


def _from_regions(passage: Passage) -> tuple[Text, list[str], list[int]]:
    """A passage of running text, with each word's spelling and the segment that it starts in."""
    # A tab parts regions as a space would, but neither segments Chinese nor groups a number.
    whole = "".join(f"{region}\t" for region in passage.segments if region)
    text = prepare_text(whole, passage.language, passage.usual)
    ends = list(accumulate(len(region) + bool(region) for region in passage.segments))
    words = [whole[start:end].replace("\t", " ") for start, end in text.spans]
    return text, words, [bisect_right(ends, start) for start, _ in text.spans]


def score_corpus(
    score: Scorer,
    corpus: Corpus,
    progress: Callable[[int], object] = lambda words: None,
    chunks_ahead: int = 1,
) -> Iterator[ScoredBlock]:
    """Each block with its results, scored without a queue.

    Results wait on disk in case their text comes again.
    """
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
            stored = [
                (digest, result.to_bytes(compression=0)) for digest, result in results.items()
            ]
            store.executemany("INSERT INTO results VALUES (?,?)", stored)
            for block in blocks:
                for digest in {passage.digest for passage, _ in block.passages} - results.keys():
                    found = store.execute("SELECT result FROM results WHERE digest=?", [digest])
                    results[digest] = Result.from_bytes(found.fetchone()[0])
                progress(block.words)
                yield block, results
