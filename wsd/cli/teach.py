"""`wsd teach`: one question at a time, in the terminal."""

import os
import shutil
import signal
import sys
import termios
import textwrap
import tty
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from wsd.cli.inputs import Inputs
from wsd.cli.summary import print_summary
from wsd.core.concordance import Line, on_one_line
from wsd.core.config import OTHER
from wsd.core.errors import InputError
from wsd.core.records import Question
from wsd.core.wording import counted
from wsd.learn.teaching.sitting import Sitting
from wsd.store.store import Store
from wsd.store.waiting import WaitingAnswer, drop_answer, keep_answer, waiting_answers
from wsd.text.occurrences import WINDOW_CHARS
from wsd.workflow.teaching import commit_answers, sittings

_OTHER, _NEW, _PASS, _UNDO, _QUIT = "onpuq"
_ACTIONS = {_OTHER: OTHER, _NEW: "new sense", _PASS: "pass", _UNDO: "undo", _QUIT: "quit"}
_SENSE_KEYS = "123456789abcdefghijklmrstvwxyz"
_INTERRUPT, _END_OF_INPUT = "\x03", "\x04"
_WIDEST = 100
_BOLD, _PLAIN = "\x1b[1;7m", "\x1b[0m"


def teach(arguments: Namespace, inputs: Inputs) -> None:
    store = Store(arguments.store)
    coming = sittings(store, arguments.targets)
    if (first := next(coming, None)) is None:
        raise InputError(f"{store} has no occurrence to ask about. Run `wsd label` first.")
    if waiting := waiting_answers(store):
        _say(f"{counted(len(waiting), 'earlier answer')} will be committed with these.")
    _sit(store, first, coming, arguments.count)
    if learned := commit_answers(store):
        print_summary(arguments, *learned)
    else:
        _say("No answer was given, so nothing has changed.")


def _sit(store: Store, first: Sitting, coming: Iterator[Sitting], count: int) -> None:
    # Undo reaches back into the target before this one. Each holds too much to keep them all.
    begun, kept = [first], list[WaitingAnswer]()
    while True:
        for sitting in begun:
            if len(sitting.replies) < count and (asked := sitting.next_question()):
                break
        else:
            if (following := next(coming, None)) is None:
                return
            begun = [*[one for one in begun if one.replies][-1:], following]
            continue
        key, question = asked
        action, sense = _reply(question, _worded(question, len(sitting.replies) + 1, count))
        if action == _QUIT:
            return
        if action != _UNDO:
            sitting.replies[key] = sense
            kept += [keep_answer(store, question.target, key, sense)] if sense else []
        elif (undone := [one for one in begun if one.replies]) and undone[-1].replies.popitem()[1]:
            drop_answer(store, kept.pop())


def _worded(question: Question, number: int, count: int) -> str:
    width = min(shutil.get_terminal_size().columns - 1, _WIDEST)
    before, word, after = Line.of(question._asdict(), WINDOW_CHARS)
    # A line has no control characters, so two of them can mark the word while it is wrapped.
    text = textwrap.fill(f"{before}\x01{word}\x02{after}".strip(), width)
    marks = (f"{_BOLD}[", f"]{_PLAIN}") if sys.stderr.isatty() else ("[", "]")
    keys = dict(zip(_SENSE_KEYS, question.senses, strict=False)) | _ACTIONS
    text = text.replace("\x01", marks[0]).replace("\x02", marks[1])
    choices = "   ".join(f"{key} {on_one_line(name)}" for key, name in keys.items())
    return f"\n{on_one_line(question.target)}, {number} of {count}\n\n{text}\n\n{choices}\n"


def _reply(question: Question, prompt: str) -> tuple[str, str | None]:
    """The key, and the sense that it stands for."""
    senses = dict(zip(_SENSE_KEYS, question.senses, strict=False)) | {_OTHER: OTHER}
    while True:
        key, prompt = _key(prompt), ""
        if key == _NEW:
            _say("Its name, or nothing to go back: ", end="")
            if name := on_one_line(sys.stdin.readline()).strip():
                known = {one.casefold(): one for one in (*question.senses, OTHER)}
                return key, name if name in question.senses else known.get(name.casefold(), name)
        elif key in senses or key in _ACTIONS:
            _say(f"> {on_one_line(senses.get(key) or _ACTIONS[key])}")
            return key, senses.get(key)
        elif not sys.stdin.isatty():  # the lines that follow would answer the wrong questions
            raise InputError(f'"{key}" is none of these keys. The answers so far are kept.')


def _key(prompt: str) -> str:
    """One key from a terminal, and one line from anything else."""
    if not sys.stdin.isatty():
        _say(prompt, end="")
        line = sys.stdin.readline()
        return line.strip().lower() or _PASS if line else _QUIT
    with _unbuffered():
        _say(prompt.replace("\n", "\r\n"), end="")
        # An arrow key sends several bytes at once, which must not count as answers.
        key = os.read(sys.stdin.fileno(), 32).decode(errors="replace").lower()
    if key == _INTERRUPT:
        signal.raise_signal(signal.SIGINT)
    return _QUIT if key in ("", _END_OF_INPUT) else key


@contextmanager
def _unbuffered() -> Iterator[None]:
    """Ctrl-C arrives as a key here, so that the terminal is restored before the command ends."""
    settings = termios.tcgetattr(sys.stdin)
    try:
        tty.setraw(sys.stdin)  # this drops the keys that came before the question
        yield
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSADRAIN, settings)


def _say(text: str, end: str = "\n") -> None:
    print(text, end=end, file=sys.stderr, flush=True)
