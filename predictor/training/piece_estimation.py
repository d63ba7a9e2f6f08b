"""Estimates word frequencies for a language that wordfreq lacks, from XLM-R's word pieces.

A piece's score is its log frequency in XLM-R's corpus of a hundred languages. How scores turn into
a word's Zipf is fitted on a related language that has a list.
"""

import json
import math
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import regex
import wordfreq

from predictor.text.detect import identifier
from predictor.text.frequency import piece_cues
from predictor.text.word_lists import WORD_START, Bins, ZipfList

RELATIVES = {"et": "fi"}
_PIECE = regex.compile(f"{WORD_START}?[a-zåäõöüšž]*")
_PLAUSIBLE = 0.003
"""The least chance that a piece of over three letters is of the language, for it to be kept."""
_SAMPLE_WORDS = 20_000


def estimate_pieces(tokenizer: Path, out: BinaryIO) -> dict[str, dict[str, float]]:
    """Write the table. Return r with each relative's true Zipf, of the estimate and of length."""
    vocabulary = json.loads(tokenizer.read_text("utf-8"))["model"]["vocab"]
    chances: dict[str, float] = defaultdict(float)
    for piece, score in vocabulary:
        if _PIECE.fullmatch(piece.lower()):
            chances[piece.lower()] += math.exp(score)

    table: dict[str, Any] = {}
    figures = {}
    for code, relative in RELATIVES.items():
        weights, figures[code] = _fit(ZipfList(_bins(_plausible(chances, relative))), relative)
        pieces = _plausible(chances, code)
        words = {
            piece[1:]: chance
            for piece, chance in pieces.items()
            if piece[0] == WORD_START and piece[1:] and next(iter(_ranked(piece))) == code
        }
        table[code] = {"pieces": _bins(pieces), "words": _bins(words), "weights": weights}
    out.write(json.dumps(table, ensure_ascii=False, separators=(",", ":")).encode())
    return figures


def _fit(pieces: ZipfList, code: str) -> tuple[list[float], dict[str, float]]:
    """The weights, from half of some running words, and how they do on the other half."""
    shares = {w: s for w, s in wordfreq.get_frequency_dict(code).items() if _PIECE.fullmatch(w)}
    chances = np.array(list(shares.values()))
    words = np.random.default_rng(0).choice(list(shares), _SAMPLE_WORDS, p=chances / chances.sum())
    cues = np.array([piece_cues(pieces, word) for word in words.tolist()])
    zipfs = np.log10([shares[word] for word in words]) + 9
    weights = np.linalg.lstsq(cues[::2], zipfs[::2])[0].round(4)
    estimates = {"pieces": cues[1::2] @ weights, "length": -cues[1::2, -1]}
    return weights.tolist(), {n: np.corrcoef(it, zipfs[1::2])[0, 1] for n, it in estimates.items()}


def _plausible(chances: Mapping[str, float], code: str) -> dict[str, float]:
    return {
        piece: chance
        for piece, chance in chances.items()
        if len(piece.lstrip(WORD_START)) <= 3 or _ranked(piece).get(code, 0) > _PLAUSIBLE
    }


@cache
def _ranked(piece: str) -> dict[str, float]:
    """The likeliest languages of a piece, with their chances."""
    return dict(identifier().rank(piece.replace(WORD_START, " "))[:25])


def _bins(chances: Mapping[str, float]) -> Bins:
    places = {entry: round(-100 * math.log10(chance)) for entry, chance in chances.items()}
    bins: Bins = [[] for _ in range(max(places.values()) + 1)]
    for entry, place in sorted(places.items()):
        bins[place].append(entry)
    return bins
