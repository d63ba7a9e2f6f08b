"""`dwellmap score`: a table in, the same table with predictions out."""

import sys
from argparse import Namespace
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from tqdm import tqdm

from predictor.commands.arguments import (
    Commands,
    add_command,
    add_model_option,
    add_output_option,
)
from predictor.commands.output_files import File, output, same_file
from predictor.commands.table_options import add_settings, intention, option_for, tell
from predictor.errors import InputError
from predictor.models.loading import load_model
from predictor.options import NATIVE, PREDICTORS, READERS, Options
from predictor.runtime.chunks import ahead
from predictor.tables.choices import SETTINGS, Choices, Decision
from predictor.tables.columns.roles import IGNORED, ROLES
from predictor.tables.columns.understanding import understand
from predictor.tables.corpus import Corpus
from predictor.tables.files.reading import open_table
from predictor.tables.insights import TABLES, Insights, as_table
from predictor.tables.limits import DEFAULT_LIMITS, Limits
from predictor.tables.output import Output
from predictor.tables.process_pool import process_pool, useful_processes
from predictor.tables.table import Records
from predictor.tables.table_scoring import score_corpus, score_passages
from predictor.tables.writing import FORMATS, PLAIN_CSV, Format

_BLOCKS_IN_HAND = 4


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, score)
    parser.add_argument(
        "file", type=Path, help="CSV, TSV, a workbook or plain text; - reads a pipe"
    )
    add_output_option(parser)
    parser.add_argument("--format", choices=FORMATS, help="default: by the ending of --out, or csv")
    parser.add_argument(
        "--predictor", choices=PREDICTORS, help="default: the adapter, if the model has one"
    )
    parser.add_argument(
        "--readers",
        default=NATIVE,
        metavar="GROUP",
        help=f"whose reading to predict: {', '.join(READERS)}",
    )
    parser.add_argument(
        "--lm",
        default="",
        metavar="NAME",
        help="a causal language model or its folder, for surprisal in any language",
    )
    parser.add_argument("--language", metavar="CODE", help="for rows that name none")
    add_model_option(parser)
    parser.add_argument(
        "--exact", action="store_true", help="run the adapter in full precision, which is slower"
    )
    parser.add_argument(
        "--processes",
        type=int,
        choices=range(1, 65),
        metavar="N",
        help="default: by the table's size, the cores and the memory",
    )
    parser.add_argument(
        "--intended",
        action="append",
        type=intention,
        metavar="FACTOR=WHAT",
        help="what a factor is meant to change, such as noun=frequency,length",
    )
    parser.add_argument("--insights", type=Path, metavar="DIR", help="write summary tables here")
    parser.add_argument("--max-mb", type=int, default=DEFAULT_LIMITS.megabytes, metavar="N")
    parser.add_argument("--max-words", type=int, default=DEFAULT_LIMITS.words, metavar="N")
    add_settings(parser, SETTINGS)
    columns = parser.add_argument_group("column roles", "These replace the guesses.")
    meanings = {name: role.meaning for name, role in ROLES.items()} | {IGNORED: "only passed on"}
    for name, meaning in meanings.items():
        option = option_for(f"columns.{name}")
        columns.add_argument(
            option, action="append", dest=f"{name}_column", metavar="NAME", help=meaning
        )


def score(given: Namespace) -> None:
    """Add predicted reading times to a table or a text file."""
    named = {role: getattr(given, f"{role}_column") for role in (*ROLES, IGNORED)}
    intended: dict[str, list[str]] = {}
    for factor, changes in given.intended or ():
        intended.setdefault(factor, []).append(changes)
    choices = Choices(
        {role: names for role, names in named.items() if names},
        intended=intended,
        **{name: getattr(given, name) for name in SETTINGS},
    )
    options = Options(
        given.language or "",
        given.predictor or "",
        given.model,
        given.exact,
        given.readers,
        given.lm,
    )
    limits = Limits(given.max_mb, given.max_words)
    source: File = sys.stdin.buffer if str(given.file) == "-" else given.file
    form = _format(given)
    if given.insights:
        _make_insights_folder(given.insights, source, given.out or sys.stdout.buffer)

    with (
        output(given.out, source) as out,
        open_table(source, choices, limits) as table,
    ):
        corpus = Corpus(table, understand(table, choices), options, limits)
        tell(corpus.decisions)
        model = load_model(options)
        layout = Output(corpus, model.fields, model.version)
        insights = Insights(corpus, only_verdicts=not given.insights)
        processes = given.processes or useful_processes(corpus.survey.words, model)
        with (
            process_pool(processes, model)
            if processes > 1
            else nullcontext(partial(score_passages, model)) as scorer,
            tqdm(
                total=corpus.survey.words, unit=" words", delay=1, disable=None, leave=False
            ) as bar,
        ):
            scored = insights.watch(score_corpus(scorer, corpus, bar.update, 2 * processes - 1))
            # With the first blocks in hand, a table that is refused at once writes nothing.
            rows = layout.rows(ahead(scored, _BLOCKS_IN_HAND))
            form.write(layout.columns, rows, out, corpus.decisions)

    tables = insights.tables()
    tell(Decision(**row) for row in tables["reading"][len(corpus.decisions) :])
    for problem in tables.get("problems", []):
        print(f"{problem['rows']:,} row(s): {problem['reason']}", file=sys.stderr)
    print(*(check["message"] for check in tables["checks"]), sep="\n", file=sys.stderr)
    if "confounds" in tables and not given.insights:
        print(
            "--insights DIR writes the flags, and --intended says what is meant.", file=sys.stderr
        )
    if given.insights:
        _write_insights(given.insights, tables, source)


def _make_insights_folder(folder: Path, source: File, out: File) -> None:
    """Make the folder, unless a summary table there would replace the input or the output."""
    for path in (folder / f"{name}.csv" for name in TABLES):
        for file, what in ((source, "the input"), (out, "the scored rows")):
            if same_file(path, file):
                raise InputError(
                    f"--insights writes {path}, which would replace {what}. "
                    "Rename that file, or choose another folder."
                )
    folder.mkdir(parents=True, exist_ok=True)


def _write_insights(folder: Path, tables: dict[str, Records], source: File) -> None:
    for name, header in TABLES.items():
        path = folder / f"{name}.csv"
        if name in tables:
            with output(path, source) as out:
                FORMATS["csv"].write(*as_table(tables[name]), out)
        elif path.is_file():
            # An earlier run's table would pass for this run's. Anyone else's file stays.
            with path.open("rb") as file:
                is_ours = file.readline(1000).startswith(header.encode("utf-8-sig"))
            if is_ours:
                path.unlink()


def _format(given: Namespace) -> Format:
    ending = given.out.suffix[1:].lower() if given.out else ""
    if not given.format and ending in ("xls", "ods", "tsv", "json"):
        raise InputError(f"Cannot write .{ending} files. Use one of: {', '.join(FORMATS)}.")
    name = given.format or (ending if ending in FORMATS else "csv")
    return PLAIN_CSV if name == "csv" and not given.out else FORMATS[name]
