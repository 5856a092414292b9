"""Learn senses from labelled examples or a dictionary, and label the corpus if one is given."""

from typing import TYPE_CHECKING

from wsd.cli import options
from wsd.cli.summary import adopt_and_commit
from wsd.errors import InputError
from wsd.files import read_files
from wsd.inventory import Inventory

if TYPE_CHECKING:
    from wsd.config import Config
    from wsd.encoder.vectors import Encoder
    from wsd.text.analysis import Analysis


def add_arguments(parser: options.Parser) -> None:
    options.add_inputs(parser, corpus=False, examples=False)
    options.add_store(parser)
    add_training(parser)
    parser.add_argument(
        "--teach-only",
        action="store_true",
        help="the encoder labels --corpus for the rules to learn from, and is then dropped",
    )
    options.add_promotion(parser)
    options.add_json(parser)


def add_training(parser: options.Parser) -> None:
    parser.add_argument("--config", metavar="FILE", help="language, forms, pinned and banned rules")
    parser.add_argument(
        "--inventory",
        nargs="+",
        action="extend",
        metavar="FILE",
        help="sense hierarchy, idioms, definitions and word classes",
    )
    options.add_method(parser)
    add_encoder(parser)


def add_encoder(parser: options.Parser) -> None:
    parser.add_argument(
        "--encoder",
        metavar="NAME",
        help="a model on huggingface.co or a folder, for where rules are unsure",
    )


def load_inventory(arguments: options.Arguments) -> Inventory:
    from wsd.readers.inventory import read_inventory

    if not arguments.inventory:
        return Inventory()
    files = [file for path in arguments.inventory for file in read_files(path, "inventory")]
    return read_inventory(files, options.read_options(arguments, "both").encoding)


def training_analysis(arguments: options.Arguments, config: "Config") -> "Analysis":
    """Examples are raw text, so a parse needs a pipeline whatever the corpus brings."""
    from wsd.shards import fit_to_corpus

    return fit_to_corpus(options.analysis_of(arguments, config, "parsed"), [])


def load_encoder(arguments: options.Arguments, analysis: "Analysis") -> "Encoder | None":
    if not arguments.encoder:
        return None

    from wsd.encoder.vectors import Encoder
    from wsd.learning.train import check_method

    check_method(analysis, arguments.preset, with_encoder=True)
    return Encoder.named(arguments.encoder)


def run(arguments: options.Arguments) -> None:
    from wsd.learning.targets import training_targets

    if arguments.teach_only and not (arguments.encoder and arguments.corpus):
        raise InputError("--teach-only needs an --encoder, and a --corpus for it to label.")
    config = options.load_config(arguments, needs_seeds=False)
    inventory = load_inventory(arguments)
    examples = options.load_examples(arguments, labelled=True) if arguments.examples else []
    targets = training_targets(examples, config, inventory)
    if not targets:
        raise InputError("Nothing to learn from. Give --examples, or an --inventory with entries.")
    corpus = options.corpus_for_store(arguments)
    gold = options.load_gate(arguments)
    analysis = training_analysis(arguments, config)
    encoder = load_encoder(arguments, analysis)
    options.start_spark_early()

    from wsd.learning.with_encoder import without_encoder
    from wsd.store.tables import Store
    from wsd.workflow.run import open_run
    from wsd.workflow.train import train_store

    with open_run(Store(arguments.store), "train") as run:
        models = train_store(
            run,
            examples,
            targets,
            corpus,
            analysis,
            preset=arguments.preset,
            inventory=inventory,
            encoder=encoder,
            max_rejects=arguments.max_rejects,
        )
        if arguments.teach_only:
            models = {name: without_encoder(model) for name, model in models.items()}
        adopt_and_commit(run, models, gold, arguments)
