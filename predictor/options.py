"""The options of a scoring, as one object that every interface builds and passes on."""

from dataclasses import dataclass
from pathlib import Path

from predictor.errors import InputError
from predictor.languages import get_language

PREDICTORS = ("adapter", "forest")
"""The predictors' names, the default first. Each is a module of `predictor.models`."""

SHIPPED = Path(__file__).parent / "weights"


@dataclass(frozen=True)
class Options:
    """A caller's choices, checked as they are made."""

    language: str = ""
    """A language's code, or empty to detect it. A locale or an English name becomes its code."""
    predictor: str = PREDICTORS[0]
    model: Path | str | None = None
    """A folder that `dwellmap train` wrote, in place of the shipped models."""
    exact: bool = False
    """Whether the adapter runs in full precision, which is several times slower."""

    def __post_init__(self) -> None:
        if self.language:
            object.__setattr__(self, "language", get_language(self.language).code)
        if self.predictor not in PREDICTORS:
            raise InputError(
                f"There is no predictor {self.predictor[:40]!r}. Use {' or '.join(PREDICTORS)}."
            )

    @property
    def folder(self) -> Path:
        """The folder of the chosen predictor's files."""
        return Path(self.model or SHIPPED).resolve() / self.predictor
