"""A table's rows under a reading: their segments, their labels, and which of them make one text."""

from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter

from predictor.languages import language_key
from predictor.tables.assembly import Copy, Place
from predictor.tables.cells import name_key, parse_number, plain_id, short_label
from predictor.tables.columns.design_columns import FILLER
from predictor.tables.columns.roles import ROLES
from predictor.tables.columns.sample import has_letters
from predictor.tables.columns.target_columns import YES
from predictor.tables.columns.text_columns import GAP, TEXTS, WORDS
from predictor.tables.columns.understanding import Reading
from predictor.tables.passages import Entry
from predictor.tables.table import Table, WordList
from predictor.text.chinese import has_han
from predictor.text.words import count_words

_NO_ITEM = (
    "The cell that says which text this row is in is empty. Fill it in, or ignore its column."
)
_CLASH = (
    "Two different words or regions have one place in this text. "
    "Mark the columns that tell texts apart as item or condition."
)


class Entries:
    """The entries of a table. Each iteration reads it from the start."""

    def __init__(self, table: Table, reading: Reading, language: str) -> None:
        """`language` is for the rows that name none."""
        self.table, self.reading, self._language = table, reading.settled(), language
        self.columns = {
            name: [n for n, r in enumerate(reading.roles) if r == name] for name in ROLES
        }
        self.by_word, self.are_parts = reading.shape == WORDS, reading.shape != TEXTS
        self.item_columns = self.columns["item"] or self.columns["sentence"]
        self._text = self.columns["word"] or self.columns["text"]
        self._dot_is_missing = self.by_word and name_key(table.header[self._text[0]]) == "ialabel"
        ids = [*self.item_columns, *self.columns["condition"], *self.columns["filler"]]
        self.text_key = self._key_reader(ids)
        self.trial_key = self._key_reader([*ids, *self.columns["participant"]])

    def __iter__(self) -> Iterator[Entry]:
        header, index = self.table.header, 0
        above = dict.fromkeys(self.reading.filled_down, "")
        texts = [(header[n], [n]) for n in self.columns["condition_text"]] or [("", self._text)]
        for line, cells in self.table.rows():
            for n in above:
                cells[n] = above[n] = cells[n] if cells[n].strip() else above[n]
            for condition, columns in texts:
                own = self._segments(cells, columns)
                if self.reading.has_gaps:
                    own = _with_word(own, cells[self.columns["target"][0]].strip())
                yield Entry(index, line, cells, own, self.count(own, cells), condition)
                index += 1

    def _segments(self, cells: list[str], columns: list[int]) -> list[str]:
        marks, first = self.reading.marks, cells[columns[0]]
        if len(columns) > 1 or isinstance(first, WordList):
            return [c if isinstance(c := cells[n], WordList) else marks.spaced(c) for n in columns]
        if self.by_word:
            word = marks.spaced(first)
            return ["" if word == "." and self._dot_is_missing else word]
        return marks.regions(first.strip())

    def count(self, segments: Sequence[str], cells: list[str]) -> int:
        """The most words that some segments of a row's text have, with one for each empty one."""
        if self.by_word:
            return sum(count_words(it, False) or 1 if " " in it else 1 for it in segments)
        language = self.language_of(cells)
        # A row that is only part of a text may be read as Chinese for the sake of another row.
        chinese = (
            language == "zh" or any(map(has_han, segments)) or (self.are_parts and not language)
        )
        return sum(count_words(segment, chinese) or 1 for segment in segments)

    def language_of(self, cells: list[str]) -> str:
        column = self.columns["language"]
        return (column and language_key(cells[column[0]][:40])) or self._language

    def label(self, entry: Entry, role: str) -> str:
        if role == "condition":
            return short_label(" / ".join(self.levels(entry)))
        columns = self.item_columns if role == "item" else self.columns[role]
        return short_label(" / ".join(plain_id(entry.cells[n]) for n in columns))

    def levels(self, entry: Entry) -> tuple[str, ...]:
        """The entry's level of each factor."""
        cells = [plain_id(entry.cells[n]) for n in self.columns["condition"]]
        return (*cells, entry.condition) if self.columns["condition_text"] else tuple(cells)

    def is_filler(self, entry: Entry) -> bool:
        """Whether an entry is outside the design: it is called a filler, or has no condition."""
        levels = self.levels(entry)
        flags = [entry.cells[n].strip().casefold() for n in self.columns["filler"]]
        items = (entry.cells[n].strip() for n in self.item_columns)
        labels = [it.casefold() for it in (*levels, *flags, *filter(has_letters, items))]
        is_usual = (bool(levels) and not any(levels)) or any(map(FILLER.fullmatch, labels))
        is_named = not YES.isdisjoint(flags) or not set(labels).isdisjoint(self.reading.fillers)
        return is_named or (is_usual and self.reading.usual_fillers)

    def _key_reader(self, ids: list[int]) -> Callable[[list[str]], int]:
        """A function from a row to a key for its cells in some columns, and its language."""
        columns = [*ids, *self.columns["language"]]
        as_written = itemgetter(*columns) if columns else lambda cells: ()
        previous: tuple[object, int] = (None, 0)

        def key(cells: list[str]) -> int:
            nonlocal previous
            if (written := as_written(cells)) != previous[0]:  # Most rows repeat the last one's.
                text = "\0".join([plain_id(cells[n]) for n in ids]).casefold()
                previous = written, hash((text, self.language_of(cells)))
            return previous[1]

        return key

    def trials(self, last_rows: Sequence[int]) -> Iterator[tuple[Entry, list[Entry], bool]]:
        """Each entry, the entries of the trial that ends with it, and whether any is still open."""
        ends = set(last_rows)
        unfinished: dict[int, list[Entry]] = {}
        for entry in self:
            if not self.are_parts:
                yield entry, [entry], False
                continue
            unfinished.setdefault(key := self.trial_key(entry.cells), []).append(entry)
            yield entry, unfinished.pop(key) if entry.index in ends else [], bool(unfinished)

    def copy_of(self, trial: list[Entry]) -> tuple[Copy, list[tuple[Place, Entry]]]:
        """A trial's text, and its entries with their places. Any other is told its problem."""
        if self.are_parts and self.item_columns and not self.label(trial[0], "item").strip(" /"):
            return _refused(trial, _NO_ITEM)
        placed = sorted(self._placed(trial), key=itemgetter(0))
        copy: dict[Place, tuple[str, ...]] = {}
        for place, entry in placed:
            if copy.setdefault(place, own := tuple(entry.own)) != own:
                return _refused(trial, _CLASH)
        return tuple(copy.items()), placed

    def _placed(self, trial: list[Entry]) -> Iterator[tuple[Place, Entry]]:
        """The entries' places: by sentence and number if there are any, else as in the file."""
        column = self.reading.order
        if column is None:
            order: dict[object, int] = {}
            for entry in trial:
                name = entry.index if self.by_word else self.label(entry, "region")
                yield (0, order.setdefault(name, len(order))), entry
            return
        names = [""] * len(trial)
        if self.columns["sentence"]:
            names = [self.label(entry, "sentence") for entry in trial]
        numbers = {name: parse_number(name) for name in dict.fromkeys(names)}
        numbered = None not in numbers.values()
        ranks = {name: (numbers[name] or 0) if numbered else n for n, name in enumerate(numbers)}
        for name, entry in zip(names, trial, strict=True):
            if (position := parse_number(entry.cells[column])) is None:
                entry.problem = f"The {self.table.header[column]} cell is not a number."
            else:
                yield (ranks[name], position), entry


def _with_word(frame: list[str], word: str) -> list[str]:
    """A text's segments with a word in the first gap of each."""
    return [GAP.sub(lambda gap: word or gap[0], segment, 1) for segment in frame]


def _refused(trial: list[Entry], problem: str) -> tuple[Copy, list[tuple[Place, Entry]]]:
    for entry in trial:
        entry.problem = problem
    return (), []
