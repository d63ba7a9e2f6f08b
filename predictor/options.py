"""The options of a scoring, as one object that every interface builds and passes on."""

from dataclasses import dataclass
from pathlib import Path

from predictor.errors import InputError
from predictor.languages import get_language

PREDICTORS = ("adapter", "forest")
"""The predictors' names, the default first. Each is a module of `predictor.models`."""

READERS = {"native": "native", "l2": "second-language", "dyslexic": "dyslexic"}
"""The groups whose reading a model may predict, the default first, with their names in prose."""
NATIVE = next(iter(READERS))

SHIPPED = Path(__file__).parent / "weights"
MANIFEST = "model.json"


@dataclass(frozen=True)
class Options:
    """A caller's choices, checked as they are made."""

    language: str = ""
    """A language's code, or empty to detect it. A locale or an English name becomes its code."""
    predictor: str = ""
    """A predictor's name. Empty becomes the first that the folder holds."""
    model: Path | str | None = None
    """A folder that `dwellmap train` wrote, or one predictor's in it, in place of the shipped."""
    exact: bool = False
    """Whether the adapter runs in full precision, which is several times slower."""
    readers: str = NATIVE
    """Whose reading is predicted."""
    lm: str = ""
    """The name or folder of a causal language model, to give `surprisal` in every language."""

    def __post_init__(self) -> None:
        if self.language:
            object.__setattr__(self, "language", get_language(self.language).code)
        if not self.predictor:
            held = held_predictors(self.model) if self.model else []
            object.__setattr__(self, "predictor", (held or PREDICTORS)[0])
        if self.predictor not in PREDICTORS:
            raise InputError(
                f"There is no predictor {self.predictor[:40]!r}. Use {' or '.join(PREDICTORS)}."
            )
        object.__setattr__(self, "readers", reader_group(self.readers))

    @property
    def folder(self) -> Path:
        """The folder of the chosen predictor's files."""
        named = Path(self.model or SHIPPED).resolve()
        is_own = named.name == self.predictor and (named / MANIFEST).exists()
        return named if is_own else named / self.predictor


def held_predictors(models: Path | str | None) -> list[str]:
    """The predictors that a folder of models has, or the one whose own folder it is."""
    folder = Path(models or SHIPPED).resolve()
    if folder.name in PREDICTORS and (folder / MANIFEST).exists():
        return [folder.name]
    return [name for name in PREDICTORS if (folder / name / MANIFEST).exists()]


def reader_group(name: str) -> str:
    """The name of a group of readers, in any letter case. No name means native readers."""
    group = str(name or NATIVE).strip().lower()
    if group not in READERS:
        raise InputError(f"There are no readers {group[:40]!r}. Use one of: {', '.join(READERS)}.")
    return group
