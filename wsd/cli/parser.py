"""Every command and its options. Nothing heavy is imported, so help and mistakes show at once."""

from argparse import ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter
from collections.abc import Callable
from dataclasses import fields
from functools import partial
from typing import Any

from wsd.cli.overview import example_of, overview, wrapped
from wsd.core.config import DEPTHS
from wsd.readers.options import MAX_REJECTS, ReadOptions


def build_parser() -> ArgumentParser:
    layout: dict[str, Any] = {"formatter_class": RawDescriptionHelpFormatter}
    parser = ArgumentParser(prog="wsd", **layout)
    more = "one of the above; `wsd COMMAND --help` gives its options and an example"
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND", help=more)
    summaries: dict[str, str] = {}

    def add(
        name: str, module: str, summary: str, *shared: Callable[[ArgumentParser], object]
    ) -> Any:
        """The module of `wsd.cli` has a function of the command's name. Returns `add_argument`."""
        summaries[name] = summary
        description, example = wrapped(summary), example_of(name)
        command = commands.add_parser(name, description=description, epilog=example, **layout)
        command.set_defaults(module=module)
        for add_options in shared:
            add_options(command)
        return command.add_argument

    _add_exploring(add)
    _add_learning(add)
    _add_looking(add)
    _add_delivering(add)
    _add_upkeep(add)
    parser.description = overview(summaries)
    return parser


def _add_exploring(add: Callable) -> None:
    summary = "Propose senses and seeds for a word, or find acronyms, in a file to edit."
    option = add("suggest", "explore", summary, partial(_words, nargs="*"), _corpus)
    acronyms = "find the acronyms that the corpus defines in several ways; with WORD, only those"
    option("--acronyms", action="store_true", help=acronyms)
    option("--unambiguous", action="store_true", help="also the acronyms with one long form")
    defining = "the documents that must define a long form (default: 2)"
    option("--min-documents", type=int, metavar="N", help=defining)
    option("--groups", type=int, default=8, help="at most so many (default: 8)")
    option(
        "--output", metavar="FILE", help="a new file, or - for standard output (default: WORD.yaml)"
    )

    summary = "Count how often each seed occurs near its target, before a long run."
    add("check", "explore", summary, _seeds, _corpus, _method, _json)

    summary = "Merge two or more words into one, and measure how well their senses are told apart."
    option = add("pseudoword", "explore", summary, _words, _corpus, _method, _json)
    option(
        "--seeds",
        nargs="+",
        required=True,
        metavar="SEED",
        help="one per word, or several as a,b,c; words after the last seed are unnamed senses",
    )
    option(
        "--shares",
        nargs="+",
        type=float,
        metavar="PERCENT",
        help="of the first words; the others share the rest evenly (default: all even)",
    )
    option(
        "--threshold",
        type=float,
        help="with --preset eker, a rule's least log-likelihood (default: 2)",
    )
    option("--sweep", action="store_true", help="with --preset eker, thresholds 1 to 4")


def _add_learning(add: Callable) -> None:
    summary = "Learn senses from seeds, and label the corpus."
    options = _seeds, _corpus, _store, _method, _encoder, _promotion
    add("bootstrap", "learning", summary, *options, _database, _json)

    summary = "Learn senses from labelled examples or a dictionary, and label a corpus if given."
    inputs = partial(_inputs, corpus=False, examples=False)
    option = add(
        "train", "learning", summary, inputs, _store, _training, _promotion, _database, _json
    )
    teaching = "the encoder labels --corpus for the rules to learn from, and is then dropped"
    option("--teach-only", action="store_true", help=teaching)

    summary = "Label the shards that are new or changed, with the active models."
    add("label", "upkeep", summary, _corpus, _store, _database, _json)

    summary = "Label examples whose target is marked, and write a JSON line for each."
    option = add("predict", "scoring", summary, _examples, _store, _output)
    option("--senseval", action="store_true", help="write a Senseval answer file")

    summary = "Score a store's models on labelled examples or a filled sheet, or cross-validate."
    option = add("evaluate", "scoring", summary, _examples, _store_or_folds, _training, _json)
    option("--confusion", action="store_true", help="for every target, however many")


def _add_looking(add: Callable) -> None:
    summary = "Label one text, and show the rules for and against each label."
    option = add("explain", "explain", summary, _store, _json)
    option("text", metavar="TEXT", help="a whole document, or - for standard input")

    summary = "Write one HTML file that shows a store's senses, rules and labels. It works offline."
    add("report", "report", summary, _store, _output, _targets)

    summary = "Answer the most telling questions in the terminal. Each answer teaches the model."
    option = add("teach", "teach", summary, _store, _targets, _json)
    option("--count", type=int, default=20, help="questions per target (default: 20)")

    summary = "Write the questions of `wsd teach` to a CSV file, for a spreadsheet."
    option = add("review", "review", summary, _store, _targets)
    option("--output", required=True, metavar="FILE", help="a new file, or -")
    option("--count", type=int, default=20, help="rows per target (default: 20)")

    summary = "Take back a file from `wsd review`. Its answers always win, and teach the model."
    option = add("correct", "learning", summary, _store, _json)
    option("file", metavar="FILE", help="the CSV file or workbook, with `sense` filled in")

    summary = "Print a model's rules, with how often each was seen in each sense."
    option = add("show", "listings", summary, _store, _targets)
    option("--version", type=int, metavar="N", help="default: the active ones")
    option("--rules", type=int, default=20, metavar="N", help="per list; 0 for all")


def _add_delivering(add: Callable) -> None:
    summary = "Draw a sheet of labels to check. From its answers, say how right all labels are."
    option = add("audit", "audit", summary, _store, _targets, _json)
    filled = "the filled sheet (default: the answers that the store has)"
    option("sheet", nargs="?", metavar="SHEET", help=filled)
    option("--output", metavar="SHEET", help="draw a sheet into this new file, or -")
    option("--count", type=int, default=100, help="rows to draw per target (default: 100)")
    reaching = "find the least confidence that reaches it, such as 0.95"
    option("--precision", type=share, metavar="P", help=reaching)
    option("--version", type=int, metavar="N", help="the model to score (default: the active one)")

    summary = "Write each label with its sentence, the senses' shares, or the marked documents."
    option = add("export", "export", summary, _store, _targets, partial(_inputs, corpus=False))
    where = "a .csv, .jsonl or .parquet file, or -; with --corpus, a new folder"
    option("--output", required=True, metavar="PATH", help=where)
    option("--sense", nargs="+", default=[], dest="senses", help="only these senses")
    option("--min-confidence", type=share, default=0, metavar="P", help="only labels this sure")
    option("--surest", type=int, metavar="N", help="only the N surest lines of each sense")
    by = "shares by a carried column; for dates, also COLUMN:year, :month or :day"
    option("--by", metavar="COLUMN", help=by)
    option("--inline", action="store_true", help="with --corpus, write bank%%river into the text")
    expanding = "with --corpus, write each acronym's long form after it, in brackets"
    option("--expand", action="store_true", help=expanding)


def _add_upkeep(add: Callable) -> None:
    add("models", "listings", "List the versions of each target's model.", _store, _targets, _json)

    summary = "Compare two versions: their rules, and the labels that would flip."
    option = add("diff", "upkeep", summary, _store, _targets, _json)
    option("old", type=int, nargs="?", help="a version (default: the active one)")
    option("new", type=int, help="the version to compare with it")

    summary = "Make a stored version the active one, and relabel with it."
    add("promote", "upkeep", summary, _store, _targets, _json)("version", type=int)

    summary = "Undo the last promotion, and relabel with the models that were active before it."
    add("rollback", "upkeep", summary, _store, _targets, _json)

    add("runs", "listings", "List the store's runs, with their counts and flags.", _store, _json)

    summary = "Remove shards, documents or targets from every table that holds them."
    option = add("forget", "upkeep", summary, _store)
    option("--shard", metavar="PATH", help="a file, folder or glob; it need not exist")
    option("--doc-id", nargs="+", default=[], help="only these documents of one shard")
    option("--target", nargs="+", help="these targets, with all their models and labels")

    summary = "Drop old models, compact the tables, and delete files unused for seven days."
    option = add("maintain", "upkeep", summary, _store)
    keeping = "per target, keep the N newest models and the N last active (default: 10)"
    option("--keep-versions", type=int, default=10, metavar="N", help=keeping)


def _option(*names: str, **details: Any) -> Callable[[ArgumentParser], object]:
    return lambda parser: parser.add_argument(*names, **details)


_STORE: dict[str, Any] = {"metavar": "DIR", "help": "the folder of Delta tables"}
_store = _option("--store", required=True, **_STORE)
_database = _option(
    "--database", metavar="NAME", help="register the store's tables there, for SQL on Spark"
)
_json = _option("--json", action="store_true", help="print JSON")
_targets = _option("--target", nargs="+", default=[], dest="targets", help="only these targets")
_seeds = _option("--config", required=True, metavar="FILE", help="targets, senses and seeds")
_output = _option("--output", required=True, metavar="FILE", help="or - for standard output")
_encoder = _option(
    "--encoder",
    metavar="NAME[@REVISION]",
    help="a model on huggingface.co or a folder, for where rules are unsure",
)


def _words(parser: ArgumentParser, nargs: str = "+") -> None:
    parser.add_argument("words", nargs=nargs, metavar="WORD")
    parser.add_argument("--language", default="en", help="spaCy's code for it (default: en)")


def _method(parser: ArgumentParser) -> None:
    option = parser.add_argument
    option("--preset", choices=("eker", "yarowsky"), help="a published method (default: our best)")
    option("--analysis", choices=DEPTHS, help="tokens only, or tags and a parse too")


def _training(parser: ArgumentParser) -> None:
    parser.add_argument("--config", metavar="FILE", help="language, forms, pinned and banned rules")
    inventory = "sense hierarchy, idioms, definitions and word classes"
    parser.add_argument("--inventory", nargs="+", action="extend", metavar="FILE", help=inventory)
    _method(parser)
    _encoder(parser)


def _promotion(parser: ArgumentParser) -> None:
    option = parser.add_argument
    gate = "gold examples or a filled sheet; alone, the audits. A worse model is not promoted"
    option("--gate", metavar="PATH", nargs="?", const=True, help=gate)
    option(
        "--no-promote", action="store_true", help="store the new models, but keep the active ones"
    )


def _store_or_folds(parser: ArgumentParser) -> None:
    option = parser.add_mutually_exclusive_group(required=True).add_argument
    option("--store", **_STORE)
    option("--folds", type=int, metavar="K", help="cross-validate, without a store")


def _inputs(
    parser: ArgumentParser, corpus: bool | None = None, examples: bool | None = None
) -> None:
    """For each kind of input: True if it is required, False if optional, None if not taken."""
    path: dict[str, Any] = {"metavar": "PATH", "help": "a file, folder or glob"}
    option = parser.add_argument_group("reading files").add_argument
    if corpus is not None:
        where = f"{path['help']}; or table:NAME, for a table or view in Spark's catalog"
        parser.add_argument("--corpus", required=corpus, metavar="PATH", help=where)
        limit = "the share of the records that may be broken (default: %(default)s)"
        option("--max-rejects", type=share, default=MAX_REJECTS, metavar="SHARE", help=limit)
    if examples is not None:
        parser.add_argument("--examples", required=examples, **path)
        option("--key", metavar="FILE", help="a Senseval key file")
    uses = {"both": True, "corpus": corpus is not None, "examples": examples is not None}
    parsing: dict[str, Any] = {"carry": {"nargs": "*"}, "header_row": {"type": row_number}}
    for field in fields(ReadOptions):
        if uses.get(field.metadata["for"]):
            details = {"help": field.metadata["help"], **parsing.get(field.name, {})}
            if choices := field.metadata["choices"]:
                details |= {"choices": [*choices, ""], "metavar": "|".join(choices)}
            option(f"--{field.name.replace('_', '-')}", **details)


_corpus, _examples = partial(_inputs, corpus=True), partial(_inputs, examples=True)


def share(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise ArgumentTypeError(f"{text} is not between 0 and 1")
    return float(text)


def row_number(text: str) -> int | str:
    return text and int(text)
