"""Learn senses from seeds, and label the corpus."""

from wsd.cli import options
from wsd.cli.summary import adopt_and_commit
from wsd.cli.train import add_encoder, load_encoder


def add_arguments(parser: options.Parser) -> None:
    parser.add_argument("--config", required=True, metavar="FILE", help="targets, senses and seeds")
    options.add_inputs(parser, corpus=True)
    options.add_store(parser)
    options.add_method(parser)
    add_encoder(parser)
    options.add_promotion(parser)
    options.add_json(parser)


def run(arguments: options.Arguments) -> None:
    config = options.load_config(arguments, needs_seeds=True)
    corpus = options.corpus_for_store(arguments)
    gold = options.load_gate(arguments)
    analysis = options.analysis_of(arguments, config, "surface")

    from wsd.shards import fit_to_corpus
    from wsd.store.ledger import read_ledger
    from wsd.store.tables import Store
    from wsd.workflow.inheritance import with_inherited_options

    store = Store(arguments.store)
    shards = [one.shard for one in with_inherited_options(corpus, read_ledger(store))]
    corpus.require_readable(shards)
    analysis = fit_to_corpus(analysis, shards)
    encoder = load_encoder(arguments, analysis)
    options.start_spark_early()

    from wsd.learning.bootstrap import load_resources
    from wsd.workflow.bootstrap import bootstrap_store
    from wsd.workflow.run import open_run

    with open_run(store, "bootstrap") as run:
        load_resources(config.language)
        models = bootstrap_store(
            run,
            config,
            corpus,
            analysis,
            preset=arguments.preset,
            encoder=encoder,
            max_rejects=arguments.max_rejects,
        )
        adopt_and_commit(run, models, gold, arguments)
