"""What `wsd --help` says of the commands: the task that each serves, and an example of it."""

import textwrap
from collections.abc import Mapping

_WIDTH = 80
_TASKS = {
    "Prepare seeds": {
        "suggest": "crane --corpus articles",
        "check": "--config words.yaml --corpus articles",
    },
    "Learn and label": {
        "bootstrap": "--config words.yaml --corpus articles --store senses",
        "train": "--examples examples.jsonl --store senses",
        "label": "--corpus articles --store senses",
        "predict": "--examples new.jsonl --store senses --output predictions.jsonl",
    },
    "Look at the result": {
        "report": "--store senses --output report.html",
        "explain": '"The crane lifted the beam." --store senses',
        "show": "--store senses --target crane",
    },
    "Improve the labels": {
        "teach": "--store senses --target crane",
        "review": "--store senses --output questions.csv",
        "correct": "questions.csv --store senses",
    },
    "Measure how right they are": {
        "audit": "--store senses --output sheet.csv",
        "evaluate": "--examples test.jsonl --store senses",
        "pseudoword": "banana sky --seeds fruit cloud --corpus articles",
    },
    "Use the labels": {"export": "--store senses --output labels.csv"},
    "Keep a store": {
        "runs": "--store senses",
        "models": "--store senses",
        "diff": "2 --store senses",
        "promote": "2 --store senses",
        "rollback": "--store senses",
        "forget": "--doc-id 1234 --store senses",
        "maintain": "--store senses",
    },
}


def example_of(command: str) -> str:
    [arguments] = (examples[command] for examples in _TASKS.values() if command in examples)
    return f"example:\n  wsd {command} {arguments}"


def wrapped(text: str, first: str = "") -> str:
    return textwrap.fill(text, _WIDTH, initial_indent=first, subsequent_indent=" " * len(first))


def overview(summaries: Mapping[str, str]) -> str:
    parts = ["Label word senses in a large corpus, with readable rules."]
    for task, commands in _TASKS.items():
        lines = (wrapped(summaries[name], f"  {name:12}") for name in commands)
        parts.append("\n".join([f"{task}:", *lines]))
    return "\n\n".join(parts)
