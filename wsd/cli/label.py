"""Label the shards that are new or changed, with the active models."""

from wsd.cli import options
from wsd.cli.summary import print_summary


def add_arguments(parser: options.Parser) -> None:
    options.add_inputs(parser, corpus=True)
    options.add_store(parser)
    options.add_json(parser)


def run(arguments: options.Arguments) -> None:
    corpus = options.corpus_for_store(arguments)
    with options.trained_run(arguments) as run:
        run.read(corpus, max_rejects=arguments.max_rejects)
        print_summary(run.commit(), {}, arguments)
