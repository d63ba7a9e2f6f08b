"""The model object: what every predictor does, and says of itself."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np

from predictor.errors import InputError
from predictor.features.lexical import look_up_all
from predictor.features.matrix import feature_matrix
from predictor.languages import LANGUAGES, Tier
from predictor.measures import MEASURES, Measure, Values, by_name
from predictor.models.card import corpora_of
from predictor.models.credits import citation
from predictor.models.folder import read_manifest
from predictor.models.inputs import Input, TextOrWords
from predictor.models.shapley import Explanation, compared_words, shapley_values
from predictor.options import Options
from predictor.prediction import Prediction
from predictor.result import COVARIATES, Columns, word_fields
from predictor.runtime.chunks import ahead, in_chunks
from predictor.runtime.supervision import interruptible
from predictor.runtime.threads import Pending
from predictor.text.sentences import Sentence, word_languages

_WORDS_AT_ONCE = 10_000


class Model(ABC):
    """A loaded predictor. `predictor.load` returns one, and threads may share it."""

    precision = ""
    """The arithmetic, where it is not the predictor's usual one and so moves the numbers."""
    other_group = ""
    """The group in an explanation for what the predictor adds to its forest, if it adds any."""

    def __init__(self, options: Options) -> None:
        self.options = options
        """The options that load this model again."""
        self.manifest = read_manifest(options.folder)
        self.fields = word_fields(self.manifest.measures, self.manifest.intervals)
        """The names of what it says of each word."""

    def __repr__(self) -> str:
        return f"<Dwellmap model {self.version}>"

    @property
    def version(self) -> str:
        """The name that results give as their model."""
        return "-".join(filter(None, (self.manifest.version, self.precision)))

    @property
    def measures(self) -> dict[str, Measure]:
        return {name: MEASURES[name] for name in self.manifest.measures}

    @property
    def features(self) -> list[str]:
        return list(self.manifest.features)

    @property
    def readers(self) -> list[str]:
        return list(self.manifest.readers)

    @property
    def tiers(self) -> dict[str, Tier]:
        """The tier of every language, by code."""
        return {code: self.manifest.tier(code) for code in LANGUAGES}

    def cite(self) -> str:
        """The release, the model's version, the two papers and the corpora that it learnt from."""
        return citation(self.version, corpora_of(self.manifest))

    def predict(self, text: TextOrWords, language: str | None = None) -> Prediction:
        """The predictions for each word of a string, or of a list of your own words.

        The language is detected unless given. Raises InputError for a text that cannot be scored.
        """
        return self._predictions([self._input(text, language)])[0]

    def predict_many(
        self, texts: Iterable[TextOrWords], language: str | None = None
    ) -> list[Prediction]:
        """What `predict` gives for each text, with the texts scored in shared batches."""
        if isinstance(texts, str | bytes) or hasattr(texts, "columns") or isinstance(texts, dict):
            raise TypeError(f"texts must be a list of texts, not {type(texts).__name__}")
        code, inputs = replace(self.options, language=language or "").language, []
        for number, text in enumerate(texts):
            try:
                inputs.append(Input.of(text, code))
            except (InputError, TypeError) as error:
                raise type(error)(f"The text at index {number}: {error}") from None
        chunks = in_chunks(inputs, lambda one: len(one.scored), *[10 * _WORDS_AT_ONCE] * 2)
        return [prediction for chunk in chunks for prediction in self._predictions(chunk)]

    def explain(
        self, text: TextOrWords, word: int | str, language: str | None = None
    ) -> Explanation:
        """Why a word gets its total reading time, against other words of the same text.

        `word` is an index into the words that `predict` gives, or the first word spelt so.
        """
        given = self._input(text, language)
        sentences, rows = compared_words(given.prepared, given.find(word))
        calibration = self.manifest.calibration(word_languages(sentences)[rows[0]])

        def trt_ms(normalised: np.ndarray) -> np.ndarray:
            return calibration.apply(by_name(self.manifest.measures, normalised))["trt_ms"]

        features = self.feature_matrix(sentences)
        groups = shapley_values(
            features[rows], self.features, lambda mixed: trt_ms(self._begin_forest(mixed)())
        )
        own, *others = trt_ms(self._begin(sentences, features)()[rows]).tolist()
        average = float(np.mean(others))
        if self.other_group:
            groups[self.other_group] = own - average - sum(groups.values())
        return {
            "average_ms": round(average, 1),
            "trt_ms": round(own, 1),
            "groups": {group: round(value, 1) for group, value in groups.items()},
        }

    def free_gpu_bytes(self) -> int | None:
        """The memory left on the card that the model runs on, or None if it runs on the CPU."""
        return None

    def feature_matrix(self, sentences: Sequence[Sentence]) -> np.ndarray:
        entries = interruptible(look_up_all(sentences))
        return feature_matrix(sentences, self.manifest.features, entries)

    def normalised(self, sentences: Sequence[Sentence]) -> Values:
        """The predictions before calibration."""
        outputs = self._begin(sentences, self.feature_matrix(sentences))()
        return by_name(self.manifest.measures, outputs)

    def score(self, sentences: Sequence[Sentence]) -> Columns:
        """The words' `language`, and a column for each of `fields`, rounded as it is shown."""
        return self.begin([sentences])()[0]

    def begin(self, texts: Sequence[Sequence[Sentence]]) -> Pending[list[Columns]]:
        """`score` for several texts in shared batches. It returns once inference has started."""
        sentences = [sentence for text in texts for sentence in text]
        begun = ahead(map(self._begin_part, in_chunks(sentences, len, *[_WORDS_AT_ONCE] * 2)))

        def by_text() -> list[Columns]:
            languages = word_languages(sentences)
            whole: Columns = {"language": languages} | {name: [] for name in self.fields}
            for part in begun:
                for name, column in part().items():
                    whole[name] += column
            edges = pairwise(accumulate((sum(map(len, text)) for text in texts), initial=0))
            return [{name: whole[name][start:stop] for name in whole} for start, stop in edges]

        return by_text

    @abstractmethod
    def _begin(self, sentences: Sequence[Sentence], features: np.ndarray) -> Pending[np.ndarray]:
        """Normalised predictions: a row a word, and a column for each of the model's measures."""

    @abstractmethod
    def _begin_forest(self, features: np.ndarray) -> Pending[np.ndarray]:
        """Normalised predictions from the features alone, on which explanations rest."""

    def _begin_part(self, sentences: Sequence[Sentence]) -> Pending[Columns]:
        entries = list(interruptible(look_up_all(sentences)))
        outputs = self._begin(sentences, feature_matrix(sentences, self.manifest.features, entries))
        covariates = {name: [getattr(entry, name) for entry in entries] for name in COVARIATES}
        return lambda: self._calibrated(sentences, outputs()) | covariates

    def _calibrated(self, sentences: Sequence[Sentence], outputs: np.ndarray) -> Columns:
        languages = np.array(word_languages(sentences))
        scores = {name: np.empty(len(outputs)) for name in self.fields if name not in COVARIATES}
        for code in {sentence.language for sentence in sentences}:
            calibration, rows = self.manifest.calibration(code), languages == code
            values = calibration.apply(by_name(self.manifest.measures, outputs[rows]))
            values["expected_ms"] = values["trt_ms"] * values["fix_prob"]
            for name, column in (values | calibration.bounds(values)).items():
                scores[name][rows] = column
        decimals = {n: it.decimals for it in self.measures.values() for n in (it.name, *it.bounds)}
        return {name: scores[name].round(decimals.get(name, 1)).tolist() for name in scores}

    def _input(self, text: TextOrWords, language: str | None) -> Input:
        return Input.of(text, replace(self.options, language=language or "").language)

    def _predictions(self, inputs: Sequence[Input]) -> list[Prediction]:
        scores = self.begin([one.prepared.sentences for one in inputs])()
        predictions = []
        for one, columns in zip(inputs, scores, strict=True):
            code, words = one.prepared.language.code, one.result(columns).records()
            tier = self.manifest.tier(code)
            predictions.append(Prediction.of(one.text, words, code, tier, self.version))
        return predictions
