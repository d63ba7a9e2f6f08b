"""Commands that prepare data, and train and judge models."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from predictor.commands.arguments import (
    Commands,
    add_command,
    add_model_option,
    add_output_option,
    show,
)
from predictor.commands.output_files import output
from predictor.commands.table_options import add_settings, option_for, tell
from predictor.errors import InputError
from predictor.languages import LANGUAGES
from predictor.models.loading import load_model
from predictor.options import NATIVE, PREDICTORS, READERS, SHIPPED, Options, held_predictors
from predictor.tables.choices import Choices
from predictor.training.report_columns import COLUMNS

_FIGURE_TABLES = {
    "r": "_r$",
    "noise ceilings": "_ceiling$",
    "errors, and the share inside each interval": "_mae_ms$|_coverage$",
    "SDs across readers": "_rmse_ms$",
}
"""The titles under which figures are printed, with a pattern for their names."""

_REPORT_SETTINGS = ("sheet", "header_row", "encoding", "separator", "units")


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, aggregate)
    parser.add_argument("file", type=Path, help="a row for each reader and word")
    add_output_option(parser)
    parser.add_argument("--language", required=True, metavar="CODE")
    parser.add_argument("--corpus", help="a name for the data (default: the file's)")
    parser.add_argument("--split", choices=("train", "dev", "test"), help="one split for all texts")
    parser.add_argument("--readers", choices=READERS, type=str.lower, default=NATIVE)
    columns = parser.add_argument_group("column names", "Any one of the measures is enough.")
    for name, column in COLUMNS.items():
        columns.add_argument(option_for(name), metavar="NAME", help=column.meaning)
    add_settings(parser, _REPORT_SETTINGS)

    parser = _with_data(add_command(commands, train), "a training table, or a folder of them")
    parser.add_argument(
        "--predictor", choices=PREDICTORS, help="default: both, or each that --fine-tune finds"
    )
    parser.add_argument("--out", type=Path, default=Path("models"), metavar="DIR")
    parser.add_argument(
        "--fine-tune",
        nargs="?",
        const=SHIPPED,
        type=Path,
        metavar="DIR",
        help="start from the shipped models, or from those in DIR",
    )

    parser = add_command(commands, evaluate)
    parser.add_argument(
        "--data",
        type=Path,
        help="a training table, or a folder; for --effects, one with experiments/",
    )
    parser.add_argument("--predictor", choices=PREDICTORS, help="default: each in the folder")
    add_model_option(parser)
    parser.add_argument("--split", choices=("train", "dev", "test"), default="test")
    parser.add_argument(
        "--fast", action="store_true", help="judge the adapter's int8 model, not full precision"
    )
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--effects", action="store_true", help="test the classic effects instead")
    what.add_argument(
        "--left-out",
        nargs="*",
        metavar="NAME",
        help="retrain without each corpus or language; join several with +",
    )
    what.add_argument(
        "--floor", action="store_true", help="count the words that have no frequency instead"
    )
    parser.add_argument("--save", action="store_true", help="keep the figures for the model card")

    parser = _with_data(add_command(commands, papers), "a folder with cmcl2022/ and corpora/")
    parser.add_argument("systems", nargs="*", metavar="SYSTEM", help="default: all")
    parser.add_argument("--out", type=Path, default=Path("papers"), metavar="DIR")
    parser.add_argument("--epochs", type=int, help="in place of each set-up's own")
    parser.add_argument("--per-measure", action="store_true", help="an adapter for each measure")
    parser.add_argument(
        "--language-adapters",
        metavar="SOURCE",
        help="a folder or AdapterHub name, with {language} for the code",
    )

    parser = _with_data(add_command(commands, norms), "a folder with norms/glasgow.csv")
    parser.add_argument("--out", type=Path, default=Path("norms.npz"), metavar="FILE")

    parser = add_command(commands, pieces)
    parser.add_argument("--out", type=Path, default=Path("pieces.json"), metavar="FILE")


def _with_data(parser: ArgumentParser, meaning: str) -> ArgumentParser:
    parser.add_argument("--data", type=Path, required=True, help=meaning)
    return parser


def aggregate(given: Namespace) -> None:
    """Average a per-reader word report into a training table."""
    from predictor.tables.writing import PLAIN_CSV
    from predictor.training.aggregate import aggregate as averaged
    from predictor.training.reports import read_report

    chosen = {role: name for role in COLUMNS if (name := getattr(given, role))}
    choices = Choices(**{name: getattr(given, name) for name in _REPORT_SETTINGS})
    corpus = given.corpus or given.file.stem
    with output(given.out, given.file) as out:
        report = read_report(given.file, chosen, choices)
        tell(report.decisions)
        table = averaged(report.rows, corpus, given.language, given.readers, given.split)
        cells = table.astype(object).where(table.notna(), None)
        kinds: dict[str, type] = {
            name: str if kind == "str" else float for name, kind in table.dtypes.items()
        }
        PLAIN_CSV.write(kinds, cells.itertuples(index=False), out)


def train(given: Namespace) -> None:
    """Train or fine-tune the predictors on eye-tracking data."""
    from predictor.training import evaluation
    from predictor.training import train as training
    from predictor.training.corpora import load_dataset

    data = load_dataset(given.data)
    for corpus, r in training.suspect_corpora(data).items():
        print(
            f"Warning: reading times in {corpus} hardly follow word length (r = {r:.2f}). "
            "Check that its labels sit on the right words.",
            file=sys.stderr,
        )
    for predictor in reversed(_predictors(given.predictor, given.fine_tune)):
        title = f"Wrote {given.out / predictor}"
        if not given.fine_tune:
            show(title, training.train(predictor, data, given.out))
            continue
        start = Options(predictor=predictor, model=given.fine_tune, exact=True)
        has_test = (data.words.split == "test").any()
        before = evaluation.evaluate(load_model(start), data) if has_test else None
        show(title, training.fine_tune(load_model(start), data, given.out))
        if before is None:
            print("No text is in the test split, so there is no test before and after.\n")
        else:
            after = evaluation.evaluate(load_model(replace(start, model=given.out)), data)
            show("On the test split", evaluation.side_by_side(before, after))


def _predictors(named: str | None, folder: Path | None) -> Sequence[str]:
    return [named] if named else held_predictors(folder) or PREDICTORS


def evaluate(given: Namespace) -> None:
    """Score the predictors on held-out data, beside word length alone."""
    from predictor.models import card
    from predictor.training import effects, evaluation
    from predictor.training.corpora import load_dataset

    if given.save and (given.split != "test" or given.effects or given.floor):
        raise InputError(
            "--save keeps the figures of the test split or of --left-out, and no others."
        )
    if not given.data and not given.effects:
        raise InputError("Name the recordings to judge the models on, with --data.")
    names = _predictors(given.predictor, given.model)
    chosen = [Options(predictor=name, model=given.model, exact=not given.fast) for name in names]
    if given.effects:
        for model in map(load_model, chosen):
            show(model.version, effects.measure_effects(model))
            show(
                "Change in a sentence's time behind other text",
                effects.measure_preceding_text(model),
            )
            if given.data:
                show("Experiments", effects.measure_experiments(model, given.data / "experiments"))
        return
    data = load_dataset(given.data)
    if given.floor:
        show("Running words at the frequency floor", evaluation.floor_shares(data))
        return
    for options in chosen:
        if given.left_out is None:
            model = load_model(options)
            title, file = f"{model.version} on {given.split}", card.FIGURES
            table = evaluation.evaluate(model, data, given.split)
        else:
            title, file = f"{options.predictor}, retrained", card.LEFT_OUT_FIGURES
            table = evaluation.evaluate_left_out(options.predictor, data, given.left_out)
        for part, pattern in _FIGURE_TABLES.items():
            figures = table.filter(regex=pattern).dropna(how="all").dropna(axis=1, how="all")
            if not figures.empty:
                about = table.filter(["left_out", "corpus", "language", "readers", "words"])
                show(f"{title}: {part}", about.join(figures, how="inner"))
        if given.save:
            card.save_figures(
                options.folder, table.round(4).to_json(orient="records", indent=1), file
            )


def papers(given: Namespace) -> None:
    """Run the systems of the two CMCL 2022 papers on the shared task."""
    from predictor.papers.reproduction import SYSTEMS, Reproduction

    reproduction = Reproduction(
        given.data, given.out, given.epochs, given.per_measure, given.language_adapters
    )
    for title, table in reproduction.run(given.systems or SYSTEMS):
        show(title, table)


def norms(given: Namespace) -> None:
    """Estimate concreteness and imageability in every language from the Glasgow norms."""
    from predictor.training.norm_estimation import estimate_norms

    glasgow = given.data / "norms" / "glasgow.csv"
    with output(given.out, glasgow) as out:
        held_out = estimate_norms(glasgow, out)
    for name, r in held_out.items():
        print(f"{name}: held-out r = {r:.3f}")


def pieces(given: Namespace) -> None:
    """Estimate word frequencies from XLM-R's pieces, for the languages that have no list."""
    from predictor.models.backbone import XLM_R
    from predictor.models.tokenizer import TOKENIZER
    from predictor.training.piece_estimation import RELATIVES, estimate_pieces

    tokenizer = XLM_R.fetch() / TOKENIZER
    with output(given.out, tokenizer) as out:
        figures = estimate_pieces(tokenizer, out)
    for code, r in figures.items():
        print(
            f"{LANGUAGES[code].name}: in {LANGUAGES[RELATIVES[code]].name}, "
            f"r = {r['pieces']:.2f}, against {r['length']:.2f} from length alone"
        )
