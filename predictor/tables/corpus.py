"""Finds the texts in a table's rows, holding no more rows in memory than it must."""

from collections.abc import Iterator
from itertools import accumulate, pairwise

from predictor.options import Options
from predictor.tables.choices import Decision
from predictor.tables.columns.understanding import Reading
from predictor.tables.entries import Entries
from predictor.tables.limits import DEFAULT_LIMITS, Limits
from predictor.tables.passages import PIECE, Block, Entry, Passage
from predictor.tables.survey import Survey, survey
from predictor.tables.table import Table

_BLOCK_WORDS = 500
_INCOMPLETE = "Words of this text seem to be in no row, so it was scored without them."


class Corpus(Entries):
    """A table with a reading. Making one reads the whole table, so a bad file fails at once."""

    def __init__(
        self,
        table: Table,
        reading: Reading,
        options: Options,
        limits: Limits = DEFAULT_LIMITS,
        surveyed: Survey | None = None,
    ) -> None:
        """With the survey of an earlier reading, the table is not checked or counted again."""
        super().__init__(table, reading, options.language)
        self.readers = options.readers
        self.survey = surveyed or survey(self, options.language, limits)
        self._incomplete = set(self.survey.incomplete)

    @property
    def decisions(self) -> list[Decision]:
        return [*self.table.decisions, *self.reading.decisions, *self.survey.decisions]

    def blocks(self) -> Iterator[Block]:
        block = Block()
        for entry, trial, any_is_open in self.trials(self.survey.last_rows):
            block.entries.append(entry)
            block.words += entry.words
            if trial:
                block.passages += self._passage(trial, entry.index)
                if not any_is_open and block.words >= _BLOCK_WORDS:
                    yield block
                    block = Block()
        if block.entries:
            yield block

    def _passage(self, trial: list[Entry], last_row: int) -> list[tuple[Passage, Entry]]:
        """A trial's passage, if it makes one. Each entry is told its place, or its problem."""
        copy, placed = self.copy_of(trial)
        if not placed:
            return []
        first = placed[0][1]
        if is_part := last_row in self.survey.whole_of:
            copy = self.survey.wholes[self.survey.whole_of[last_row]]
        segments = [segment for _, own in copy for segment in own]
        words = sum(entry.words for _, entry in placed)
        if is_part or len(placed) != len(copy):
            words = self.count(segments, first.cells)
        language = self.language_of(first.cells)
        passage = Passage(language, segments, self.by_word, self.survey.languages, words)
        edges = pairwise(accumulate((len(own) for _, own in copy), initial=0))
        ranges = {place: range(*edge) for (place, _), edge in zip(copy, edges, strict=True)}
        note = _INCOMPLETE if last_row in self._incomplete else ""
        moves = dict(self.survey.moves.get(last_row, ()))
        for place, entry in placed:
            entry.passage, entry.segments, entry.note = (
                passage,
                ranges[moves.get(place, place)],
                note,
            )
            if moves and entry.own[0] != segments[entry.segments.start]:
                entry.note = PIECE
        return [(passage, first)]
