"""The commands that learn models into a store."""

import sys
from argparse import Namespace
from collections.abc import Callable

from wsd.cli.inputs import Inputs
from wsd.cli.summary import print_summary
from wsd.core.errors import InputError
from wsd.core.wording import counted
from wsd.evaluation.sheets import gate_gold
from wsd.readers.examples.review_sheet import read_corrections
from wsd.readers.files.small_files import read_files
from wsd.store.database import registered
from wsd.store.models import active_versions
from wsd.store.store import Store
from wsd.workflow import learning


def bootstrap(arguments: Namespace, inputs: Inputs) -> None:
    _learn(learning.bootstrap_store, arguments, inputs)


def train(arguments: Namespace, inputs: Inputs) -> None:
    if arguments.teach_only and not (arguments.encoder and arguments.corpus):
        raise InputError("--teach-only needs an --encoder, and a --corpus for it to label.")
    _learn(learning.train_store, arguments, inputs)


def _learn(learn: Callable[..., learning.Learned], arguments: Namespace, inputs: Inputs) -> None:
    by_answers = arguments.gate and not inputs.gold
    answers = gate_gold(Store(arguments.store), inputs.sheets) if by_answers else []
    promotion = learning.Promotion(not arguments.no_promote, inputs.gold, answers)
    what = inputs.corpus, inputs.material(), inputs.method(), promotion
    with registered(store := Store(arguments.store), arguments.database):
        learned = learn(store, *what)
    print_summary(arguments, *learned)


def correct(arguments: Namespace, inputs: Inputs) -> None:
    store = Store(arguments.store)
    outlines = (version.outline for version in active_versions(store))
    senses = {one.target.name: one.all_senses for one in outlines}
    answers = read_corrections(read_files(arguments.file, "corrections"), senses)
    print(f"Read {counted(sum(map(len, answers.values())), 'correction')}.", file=sys.stderr)
    print_summary(arguments, *learning.correct_store(store, answers))
