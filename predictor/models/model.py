"""The model object: what every predictor does, and says of itself."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from predictor.errors import InputError
from predictor.features.lexical import Entry, look_up_all
from predictor.features.matrix import feature_matrix
from predictor.features.providers import Predictability
from predictor.languages import LANGUAGES, Tier
from predictor.measures import MEASURES, Measure, Values, by_name
from predictor.models.calibration import key_parts
from predictor.models.card import corpora_of
from predictor.models.causal.pinned import LANGUAGE
from predictor.models.causal.surprisal import LanguageModel
from predictor.models.credits import citation
from predictor.models.folder import read_manifest
from predictor.models.inputs import Input, TextOrWords
from predictor.models.shapley import Explanation, compared_words, shapley_values
from predictor.models.stages import CORRECTION_FILE, Stage
from predictor.options import NATIVE, Options
from predictor.prediction import Prediction
from predictor.result import COVARIATES, WORD_FIELDS, Columns
from predictor.runtime.chunks import ahead, in_chunks
from predictor.runtime.supervision import interruptible
from predictor.runtime.threads import Pending
from predictor.text.sentences import Sentence, word_languages

_WORDS_AT_ONCE = 10_000
_LOOKED_UP = [name for name in COVARIATES if name in Entry._fields]
_NONE = np.array(None)


class _Outputs(NamedTuple):
    features: np.ndarray
    normalised: np.ndarray
    surprisal: np.ndarray


class Model(ABC):
    """A loaded predictor. `predictor.load` returns one, and threads may share it."""

    precision = ""
    """The arithmetic, where it is not the predictor's usual one and so moves the numbers."""
    other_group = ""
    """The group in an explanation for what the predictor adds to its trees, if it adds any."""
    language_model: LanguageModel | None = None
    """The model whose surprisal the predictions rest on, in the one language that it knows."""
    _named_language_model: LanguageModel | None = None

    def __init__(self, options: Options) -> None:
        self.options = options
        """The options that load this model again."""
        self.manifest = read_manifest(options.folder)
        self.fields = WORD_FIELDS
        """The names of what it says of each word. Those of a measure that it lacks are empty."""
        self._corrections = [
            (groups, Stage.load(options.folder / CORRECTION_FILE.format(n), self.manifest.measures))
            for n, groups in enumerate(self.manifest.corrections)
        ]

    def __repr__(self) -> str:
        return f"<Dwellmap model {self.version}>"

    @property
    def version(self) -> str:
        """The name that results give as their model."""
        own = "-".join(filter(None, (self.manifest.version, self.precision)))
        return f"{own}+{Path(self.options.lm).name}" if self.options.lm else own

    @property
    def measures(self) -> dict[str, Measure]:
        return {name: MEASURES[name] for name in self.manifest.measures}

    @property
    def features(self) -> list[str]:
        return list(self.manifest.features)

    @property
    def readers(self) -> list[str]:
        """The groups whose reading it predicts in some language."""
        return list(self.manifest.readers)

    @property
    def tiers(self) -> dict[str, Tier]:
        """The tier of every language, by code."""
        return {code: self.manifest.tier(code) for code in LANGUAGES}

    def cite(self) -> str:
        """The release, the model's version, the two papers and the corpora that it learnt from."""
        return citation(self.version, corpora_of(self.manifest))

    def using(self, readers: str | None = None, lm: Path | str | None = None) -> Self:
        """The same model for other readers, or with another language model's surprisal."""
        chosen = replace(
            self.options, readers=readers or self.options.readers, lm=str(lm or self.options.lm)
        )
        if chosen == self.options:
            return self
        self.manifest.check_readers(chosen.readers)
        model = copy(self)
        model.options = chosen
        if chosen.lm != self.options.lm:
            from predictor.models.causal.in_torch import named_language_model

            model._named_language_model = named_language_model(chosen.lm)
        return model

    def predict(
        self,
        text: TextOrWords,
        language: str | None = None,
        *,
        readers: str | None = None,
        lm: Path | str | None = None,
    ) -> Prediction:
        """The predictions for each word of a string, or of a list of your own words.

        The language is detected unless given. Raises InputError for a text that cannot be scored.
        """
        return self.using(readers, lm)._predictions([self._input(text, language)])[0]

    def predict_many(
        self,
        texts: Iterable[TextOrWords],
        language: str | None = None,
        *,
        readers: str | None = None,
        lm: Path | str | None = None,
    ) -> list[Prediction]:
        """What `predict` gives for each text, with the texts scored in shared batches."""
        if isinstance(texts, str | bytes) or hasattr(texts, "columns") or isinstance(texts, dict):
            raise TypeError(f"texts must be a list of texts, not {type(texts).__name__}")
        model = self.using(readers, lm)
        code, inputs = replace(self.options, language=language or "").language, []
        for number, text in enumerate(texts):
            try:
                inputs.append(Input.of(text, code))
                model.check_readers(inputs[-1].prepared.sentences)
            except (InputError, TypeError) as error:
                raise type(error)(f"The text at index {number}: {error}") from None
        chunks = in_chunks(inputs, lambda one: len(one.scored), *[10 * _WORDS_AT_ONCE] * 2)
        return [prediction for chunk in chunks for prediction in model._predictions(chunk)]

    def explain(
        self,
        text: TextOrWords,
        word: int | str,
        language: str | None = None,
        *,
        readers: str | None = None,
    ) -> Explanation:
        """Why a word gets its total reading time, against other words of the same text.

        `word` is an index into the words that `predict` gives, or the first word spelt so.
        """
        given = self._input(text, language)
        sentences, rows = compared_words(given.prepared, given.find(word))
        code, group = word_languages(sentences)[rows[0]], self.using(readers).options.readers
        self.manifest.check_readers(group, code)
        calibration = self.manifest.calibration(code, group)

        def trt_ms(normalised: np.ndarray) -> np.ndarray:
            return calibration.apply(by_name(self.manifest.measures, normalised))["trt_ms"]

        def by_trees(mixed: np.ndarray) -> np.ndarray:
            outputs = self._begin_trees(mixed)()
            return trt_ms(self._corrected(outputs, mixed, np.full(len(mixed), code), group))

        features, outputs = self.normalised(sentences, group)
        groups = shapley_values(features[rows], self.features, by_trees)
        own, *others = trt_ms(outputs[rows]).tolist()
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

    def normalised(
        self, sentences: Sequence[Sentence], readers: str = NATIVE
    ) -> tuple[np.ndarray, np.ndarray]:
        """The features, and the predictions before calibration, with a row for each word."""
        begun = ahead(self._begin_outputs(part, readers)[1] for part in _parts(sentences))
        features, outputs, _ = zip(*(part() for part in begun), strict=True)
        return np.concatenate(features), np.concatenate(outputs)

    def score(self, sentences: Sequence[Sentence]) -> Columns:
        """The words' `language`, and a column for each of `fields`, rounded as it is shown."""
        return self.begin([sentences])()[0]

    def begin(self, texts: Sequence[Sequence[Sentence]]) -> Pending[list[Columns]]:
        """`score` for several texts in shared batches. It returns once inference has started."""
        sentences = [sentence for text in texts for sentence in text]
        self.check_readers(sentences)
        begun = ahead(map(self._begin_part, _parts(sentences)))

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
    def _begin(
        self, sentences: Sequence[Sentence], features: np.ndarray, context: Predictability | None
    ) -> Pending[np.ndarray]:
        """Normalised predictions: a row a word, and a column for each of the model's measures."""

    @abstractmethod
    def _begin_trees(self, features: np.ndarray) -> Pending[np.ndarray]:
        """Normalised predictions from the features alone, on which explanations rest."""

    def check_readers(self, sentences: Sequence[Sentence]) -> None:
        """Raise InputError unless the model has the chosen readers in the sentences' languages."""
        for code in dict.fromkeys(sentence.language for sentence in sentences):
            self.manifest.check_readers(self.options.readers, code)

    def _begin_outputs(
        self, sentences: Sequence[Sentence], readers: str
    ) -> tuple[list[Entry], Pending[_Outputs]]:
        """The words' entries, and their outputs under way."""
        reading = None
        if self.language_model and any(sentence.language == LANGUAGE for sentence in sentences):
            reading = self.language_model.begin(sentences, [LANGUAGE])
        entries = list(interruptible(look_up_all(sentences)))
        languages = np.array(word_languages(sentences))

        def begin(context: Predictability | None) -> Pending[_Outputs]:
            features = feature_matrix(sentences, self.manifest.features, entries, context)
            outputs = self._begin(sentences, features, context)
            surprisal = context.surprisal if context else np.full(len(features), np.nan)
            return lambda: _Outputs(
                features, self._corrected(outputs(), features, languages, readers), surprisal
            )

        # The rest of the work needs the language model's answer, so it starts once that is awaited.
        return entries, (lambda: begin(reading())()) if reading else begin(None)

    def _corrected(
        self, outputs: np.ndarray, features: np.ndarray, languages: np.ndarray, readers: str
    ) -> np.ndarray:
        """The outputs, with each correction added in the languages that it is for."""
        for groups, stage in self._corrections:
            codes = [code for _, code, its in map(key_parts, groups) if its == readers]
            if codes and (rows := np.isin(languages, codes)).any():
                outputs[rows] += stage.begin(features[rows])()
        return outputs

    def _begin_part(self, sentences: Sequence[Sentence]) -> Pending[Columns]:
        named = self._named_language_model.begin(sentences) if self._named_language_model else None
        entries, begun = self._begin_outputs(sentences, self.options.readers)
        covariates = {name: [getattr(entry, name) for entry in entries] for name in _LOOKED_UP}

        def columns() -> Columns:
            outputs = begun()
            bits = (named() if named else outputs).surprisal.astype(float).round(3)
            surprisal = {"surprisal": np.where(np.isnan(bits), _NONE, bits).tolist()}
            lacking: Columns = dict.fromkeys(self.fields, [None] * len(entries))
            return (
                lacking | self._calibrated(sentences, outputs.normalised) | covariates | surprisal
            )

        return columns

    def _calibrated(self, sentences: Sequence[Sentence], outputs: np.ndarray) -> Columns:
        languages = np.array(word_languages(sentences))
        scores: Values = defaultdict(lambda: np.empty(len(outputs)))
        for code in {sentence.language for sentence in sentences}:
            calibration = self.manifest.calibration(code, self.options.readers)
            rows = languages == code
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
            about = code, tier, self.version, self.options.readers
            predictions.append(Prediction.of(one.text, words, *about))
        return predictions


def _parts(sentences: Sequence[Sentence]) -> Iterator[list[Sentence]]:
    return in_chunks(sentences, len, _WORDS_AT_ONCE, _WORDS_AT_ONCE)
