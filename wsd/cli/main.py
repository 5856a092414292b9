"""The `wsd` command. A command's module, with its heavy libraries, is imported last."""

import argparse
import atexit
import gc
import io
import logging
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from wsd.cli.inputs import Inputs
from wsd.cli.parser import build_parser
from wsd.core.errors import InputError, ShardsWaitingError, StoreBusyError
from wsd.core.table_names import TABLE
from wsd.system.installation import hide_warning_of_pandas, use_pyspark_of_spark_home

_FAILED, _WRONG_INPUT, _SHARDS_WAIT, _INTERRUPTED = 1, 2, 3, 130
_LINES_OF_A_FAILURE = 6
_LEAST = {"groups": 2, "count": 1, "keep_versions": 1, "rules": 0, "surest": 1}
_SILENCE = logging.NullHandler()  # py4j would log a traceback for each call to a dead JVM
_TYPICAL = ("bootstrap", "train", "label")  # in the classes that their JVM loads
_WITH_SPARK = ("bootstrap", "train", "forget")


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    # Our matrices are small: BLAS threads would only spin on the cores that Spark needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):  # a scheduler's locale is often ASCII
        sys.stdout.reconfigure(encoding="utf-8")
    logger, handler = logging.getLogger("wsd"), logging.StreamHandler()
    logger.addHandler(handler)
    logging.getLogger().addHandler(_SILENCE)
    logger.setLevel(logging.INFO)
    earlier_handler = signal.signal(signal.SIGINT, _leave_at_once)
    try:
        _run(arguments)
    except InputError as error:
        print(error, file=sys.stderr)
        return _WRONG_INPUT
    except ShardsWaitingError as error:
        print(error, file=sys.stderr)
        return _SHARDS_WAIT
    except BrokenPipeError:  # the reader of our output, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        if not (message := _explained(error)):
            raise
        print(message, file=sys.stderr)
        return _FAILED
    finally:
        logger.removeHandler(handler)
        signal.signal(signal.SIGINT, earlier_handler)
    return 0


def _run(arguments: argparse.Namespace) -> None:
    for name, least in _LEAST.items():
        if (number := getattr(arguments, name, None)) is not None and number < least:
            raise InputError(f"--{name.replace('_', '-')} {number}: ask for at least {least}.")
    use_pyspark_of_spark_home()
    hide_warning_of_pandas()
    if getattr(arguments, "database", None) or any(
        str(getattr(arguments, name, "")).startswith(TABLE) for name in ("corpus", "shard")
    ):
        from wsd.system.session import use_metastore

        use_metastore()
    inputs = Inputs(arguments)
    if _surely_needs_spark(arguments, inputs):
        from wsd.system.session import start_spark_early

        start_spark_early()
    if "corpus" in arguments:
        _ = inputs.corpus  # a wrong path shows before the slow imports
    gc.disable()  # imports make many objects, which the collector would scan in vain
    module = import_module(f"wsd.cli.{arguments.module}")
    gc.freeze()
    gc.enable()
    atexit.register(_skip_last_collection)
    getattr(module, arguments.command)(arguments, inputs)
    if arguments.command in _TYPICAL and (jvm := sys.modules.get("wsd.system.jvm")):
        jvm.prepare_quicker_starts()


def _skip_last_collection() -> None:
    """Python would scan every object on its way out. PyTorch's parts would report a leak."""
    if "torch" not in sys.modules:
        gc.freeze()


def _surely_needs_spark(arguments: argparse.Namespace, inputs: Inputs) -> bool:
    if arguments.module == "explore":
        return not inputs.corpus.is_small
    return arguments.command in _WITH_SPARK or (arguments.command == "export" and arguments.corpus)


def _leave_at_once(*_: object) -> None:
    """On Ctrl-C. A run may be killed at any point, and unwinding would only raise more errors."""
    logging.disable()
    os.write(2, b"Interrupted. Nothing is lost; run the command again to finish its work.\n")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    if stop_jvm := getattr(sys.modules.get("wsd.system.jvm"), "stop_jvm", None):
        stop_jvm()
    os._exit(_INTERRUPTED)


def _explained(error: Exception) -> str | None:
    """None for a fault of ours, which deserves its traceback."""
    if (jvm := sys.modules.get("wsd.system.jvm")) and (cause := jvm.why_spark_died(error)):
        return cause
    if isinstance(error, StoreBusyError | OSError):
        return str(error)
    return _causes(str(error)) if "\n\tat " in str(error) else None


def _causes(java_failure: str) -> str:
    """The messages of a JVM exception and its causes, without their hundreds of stack frames."""
    lines = dict.fromkeys(line for line in java_failure.splitlines() if line[:1] not in ("\t", ""))
    first, *causes = lines
    return "\n".join([f"Spark failed: {first}", *causes[-_LINES_OF_A_FAILURE:]])
