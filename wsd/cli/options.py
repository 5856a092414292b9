"""The options that several commands share, and reading what they name."""

import argparse
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import fields
from typing import TYPE_CHECKING, Any

from wsd.config import DEPTHS, PRESETS, Config
from wsd.files import qualify, read_file, read_files
from wsd.readers.decoding import decode_record
from wsd.readers.options import MAX_REJECTS, ReadOptions

if TYPE_CHECKING:
    from wsd.listing import Corpus
    from wsd.records import Example
    from wsd.shards import Shard
    from wsd.text.analysis import Analysis
    from wsd.workflow.run import Run

Parser = argparse.ArgumentParser
Arguments = argparse.Namespace


def row_number(text: str) -> int | str:
    return text and int(text)


_PARSING: dict[str, dict[str, Any]] = {"carry": {"nargs": "*"}, "header_row": {"type": row_number}}


def add_store(parser: Parser) -> None:
    parser.add_argument("--store", required=True, metavar="DIR", help="the folder of Delta tables")


def add_json(parser: Parser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_targets(parser: Parser) -> None:
    parser.add_argument(
        "--target", nargs="+", default=[], dest="targets", help="only these targets"
    )


def add_inputs(parser: Parser, *, corpus: bool | None = None, examples: bool | None = None) -> None:
    """For each kind of input: True if it is required, False if optional, None if not taken."""
    path: dict[str, Any] = {"metavar": "PATH", "help": "a file, folder or glob"}
    group = parser.add_argument_group("reading files")
    if corpus is not None:
        parser.add_argument("--corpus", required=corpus, **path)
        group.add_argument(
            "--max-rejects",
            type=share,
            default=MAX_REJECTS,
            metavar="SHARE",
            help="fail when more than this share of the records is broken (default: %(default)s)",
        )
    if examples is not None:
        parser.add_argument("--examples", required=examples, **path)
        group.add_argument("--key", metavar="FILE", help="a Senseval key file")
    uses = {"both": True, "corpus": corpus is not None, "examples": examples is not None}
    for field in fields(ReadOptions):
        if uses.get(field.metadata["for"]):
            details = {"help": field.metadata["help"], **_PARSING.get(field.name, {})}
            if choices := field.metadata["choices"]:
                details |= {"choices": [*choices, ""], "metavar": "|".join(choices)}
            group.add_argument(f"--{field.name.replace('_', '-')}", **details)


def add_method(parser: Parser) -> None:
    parser.add_argument("--preset", choices=PRESETS, help="a published method (default: our best)")
    parser.add_argument("--analysis", choices=DEPTHS, help="tokens only, or tags and a parse too")


def add_promotion(parser: Parser) -> None:
    parser.add_argument(
        "--gate", metavar="PATH", help="gold examples: a model that does worse is not promoted"
    )
    parser.add_argument(
        "--no-promote", action="store_true", help="store the new models, but keep the active ones"
    )


def share(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise argparse.ArgumentTypeError(f"{text} is not between 0 and 1")
    return float(text)


def read_options(arguments: Arguments, use: str) -> ReadOptions:
    return ReadOptions(**_given_options(arguments, use))


def _given_options(arguments: Arguments, use: str) -> dict[str, Any]:
    """An empty value gives the default, which is how a remembered option is taken back."""
    given: dict[str, Any] = {
        field.name: field.default if value == "" else value
        for field in fields(ReadOptions)
        if field.metadata["for"] in (use, "both")
        if (value := getattr(arguments, field.name, None)) is not None
    }
    if "carry" in given:
        names = (name.strip() for names in given["carry"] for name in names.split(","))
        given["carry"] = tuple(filter(None, names))
    return given


def load_config(arguments: Arguments, *, needs_seeds: bool) -> Config:
    from wsd.readers.configuration import read_config

    if not arguments.config:
        return Config()
    content = read_file(arguments.config, "configuration")
    # --encoding may be meant for the corpus alone, so a configuration that is UTF-8 stays so.
    is_utf8 = decode_record(content) is not None
    encoding = "utf-8" if is_utf8 else read_options(arguments, "both").encoding
    return read_config(arguments.config, content, encoding, needs_seeds=needs_seeds)


def load_corpus(arguments: Arguments) -> "list[Shard]":
    """For a command that has no store."""
    from wsd.listing import list_shards

    return list_shards(arguments.corpus, read_options(arguments, "corpus"))


def corpus_for_store(arguments: Arguments) -> "Corpus":
    from wsd.listing import Corpus

    if not arguments.corpus:
        return Corpus()
    read_options(arguments, "corpus")  # a wrong one shows now, before Spark starts
    given = _given_options(arguments, "corpus")
    return Corpus.at(arguments.corpus, given, qualify(arguments.store))


def load_examples(arguments: Arguments, *, labelled: bool) -> "list[Example]":
    from wsd.readers.examples import read_examples

    files = read_files(arguments.examples, "examples")
    keys = read_files(arguments.key, "key") if arguments.key else []
    return read_examples(files, read_options(arguments, "examples"), labelled=labelled, keys=keys)


def load_gate(arguments: Arguments) -> "list[Example]":
    from wsd.readers.examples import read_examples

    if not arguments.gate:
        return []
    return read_examples(read_files(arguments.gate, "gold examples"), ReadOptions(), labelled=True)


def analysis_of(arguments: Arguments, config: Config, default_depth: str) -> "Analysis":
    from wsd.text.analysis import analysis_for

    return analysis_for(config, arguments.analysis, arguments.preset, default_depth)


def start_spark_early() -> None:
    """Let the JVM start while Python imports. A failure shows again when the session is needed."""

    def start() -> None:
        from wsd.spark.session import spark_session

        with suppress(Exception):
            spark_session()

    # Neither may be half imported when the other thread imports it too, or forks the JVM.
    import concurrent.futures.thread  # noqa: F401

    import pyspark.sql  # noqa: F401

    threading.Thread(target=start, daemon=True).start()


@contextmanager
def trained_run(arguments: Arguments) -> "Iterator[Run]":
    """A run on a store that must already have a model."""
    from wsd.store.models import trained_versions
    from wsd.store.tables import Store

    store = Store(arguments.store)
    trained_versions(store)
    start_spark_early()

    from wsd.workflow.run import open_run

    with open_run(store, arguments.command) as run:
        yield run
