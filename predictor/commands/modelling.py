"""Commands that prepare data, and train and judge models."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from predictor.commands.arguments import (
    Commands,
    add_command,
    add_model_option,
    add_output_option,
    show,
)
from predictor.commands.output_files import output
from predictor.errors import InputError
from predictor.languages import LANGUAGES
from predictor.models.folder import held_predictors
from predictor.models.loading import load_model
from predictor.options import PREDICTORS, SHIPPED, Options


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, aggregate)
    parser.add_argument("file", type=Path, help="a row for each reader and word")
    add_output_option(parser)
    parser.add_argument("--language", required=True, metavar="CODE")
    parser.add_argument("--corpus", help="a name for the data (default: the file's)")
    parser.add_argument("--split", choices=("train", "dev", "test"), help="one split for all texts")
    columns = parser.add_argument_group("column names")
    for option, default, meaning in (
        ("reader", "reader", "who read"),
        ("text", "text_id", "which text; several names may be joined by commas"),
        ("position", "word_id", "the word's place in its text"),
        ("word", "word", "the word"),
        ("ffd", "ffd", "first fixation duration in ms"),
        ("trt", "trt", "total reading time in ms"),
    ):
        columns.add_argument(
            f"--{option}", default=default, metavar="NAME", help=f"{meaning} (default: {default})"
        )

    parser = _with_data(add_command(commands, train), "a training table, or a folder of them")
    parser.add_argument("--predictor", choices=PREDICTORS, help="default: both")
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
        "--data", type=Path, help="a training table, or a folder; not for --effects"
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
        "--left-out", action="store_true", help="retrain without whole corpora and languages"
    )
    what.add_argument(
        "--floor", action="store_true", help="count the words that have no frequency instead"
    )
    what.add_argument("--save", action="store_true", help="keep the figures for the model card")

    parser = _with_data(add_command(commands, papers), "a folder with cmcl2022/ and reading-times/")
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
    from predictor.training import aggregate as reports

    columns = reports.ReportColumns(
        given.reader,
        given.text.split(","),
        given.position,
        given.word,
        given.ffd,
        given.trt,
    )
    corpus = given.corpus or given.file.stem
    with output(given.out, given.file) as out:
        table = reports.aggregate(given.file, columns, corpus, given.language, given.split)
        cells = table.astype(object).where(table.notna(), None)
        kinds: dict[str, type] = {
            name: str if kind == "str" else float for name, kind in table.dtypes.items()
        }
        PLAIN_CSV.write(kinds, cells.itertuples(index=False), out)


def train(given: Namespace) -> None:
    """Train or fine-tune the predictors on eye-tracking data."""
    from predictor.training import train as training
    from predictor.training.corpora import load_dataset

    data = load_dataset(given.data)
    for corpus, r in training.suspect_corpora(data).items():
        print(
            f"Warning: reading times in {corpus} hardly follow word length (r = {r:.2f}). "
            "Check that its labels sit on the right words.",
            file=sys.stderr,
        )
    for predictor in [given.predictor] if given.predictor else reversed(PREDICTORS):
        start = Options(predictor=predictor, model=given.fine_tune, exact=True)
        base = load_model(start) if given.fine_tune else None
        r = training.train(predictor, data, given.out, base)
        show(f"Wrote {given.out / predictor}", r.reset_index(name="cross-validated trt_r"))


def evaluate(given: Namespace) -> None:
    """Score the predictors on held-out data, beside word length alone."""
    from predictor.models.card import save_figures
    from predictor.training import evaluation
    from predictor.training.corpora import load_dataset
    from predictor.training.effects import measure_effects

    if given.save and given.split != "test":
        raise InputError("The model card shows the test split, so --save cannot take another.")
    if not given.data and not given.effects:
        raise InputError("Name the recordings to judge the models on, with --data.")
    names = [given.predictor] if given.predictor else held_predictors(given.model) or PREDICTORS
    chosen = [Options(predictor=name, model=given.model, exact=not given.fast) for name in names]
    if given.effects:
        for model in map(load_model, chosen):
            show(model.version, measure_effects(model))
        return
    data = load_dataset(given.data)
    if given.floor:
        show("Running words at the frequency floor", evaluation.floor_shares(data))
        return
    for options in chosen:
        if given.left_out:
            table = evaluation.evaluate_left_out(options.predictor, data)
            show(f"{options.predictor}, retrained", table)
            continue
        model = load_model(options)
        table = evaluation.evaluate(model, data, given.split)
        sds = list(table.filter(like="_sd_").columns)
        show(f"{model.version} on {given.split}", table.drop(columns=sds))
        show("SDs across readers", table[["corpus", "language", *sds]].dropna(thresh=3))
        if given.save:
            save_figures(model.options.folder, table.round(4).to_json(orient="records", indent=1))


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
