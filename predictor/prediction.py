"""What `predict` returns: a plain dictionary that can also draw and tabulate itself."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from predictor.heatmap.figure import Heatmap
from predictor.heatmap.markup import DEFAULT_SCALE
from predictor.languages import LANGUAGES
from predictor.options import NATIVE, READERS

if TYPE_CHECKING:
    import pandas as pd

ScoredWord = dict[str, Any]
"""A word's `text`, `start`, `end` and `language`, and its value for each of the model's fields."""


class Prediction(dict[str, Any]):
    """One text's `language`, `tier`, `model`, `readers` and `words`."""

    text: str
    """The string that the words' offsets point into."""

    @classmethod
    def of(
        cls, text: str, words: list[ScoredWord], language: str, tier: str, model: str, readers: str
    ) -> "Prediction":
        prediction = cls(language=language, tier=tier, model=model, readers=readers, words=words)
        prediction.text = text
        return prediction

    def to_frame(self) -> "pd.DataFrame":
        """A pandas frame with a row for each word, and the text's tier, model and readers."""
        import pandas as pd

        return pd.DataFrame(self["words"]).assign(
            **{name: self[name] for name in ("tier", "model", "readers")}
        )

    def heatmap(self, scale: str = DEFAULT_SCALE) -> Heatmap:
        """The text coloured on a scale, which is named by its key or by its measure."""
        language = LANGUAGES[self["language"]]
        codes = dict.fromkeys(word["language"] for word in self["words"])
        others = "".join(f"; {LANGUAGES[c].name}" for c in codes if c and c != language.code)
        others += f" · {READERS[self['readers']]} readers" * (self["readers"] != NATIVE)
        caption = f"Dwellmap · {language.name}, {self['tier']}{others} · {self['model']}"
        return Heatmap(self.text, self["words"], language, scale, caption)

    def save(self, path: Path | str, scale: str = DEFAULT_SCALE) -> None:
        """Write the heatmap to a file that ends in `.html` or `.svg`."""
        self.heatmap(scale).save(path)

    def _repr_html_(self) -> str:
        return self.heatmap()._repr_html_()
