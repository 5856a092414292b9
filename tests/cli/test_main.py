import os
import re
import shlex
import subprocess
import sys

import pytest
from planted import CONFIG, documents, write_jsonl

from wsd.cli.parser import build_parser

HEAVY = {"pyspark", "spacy", "numpy", "pyarrow", "pandas", "scipy", "deltalake"}


def run_alone(*arguments, **environment):
    """The exit status, standard error and the top-level modules that were imported."""
    command = [sys.executable, "-X", "importtime", "-m", "wsd", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    lines = done.stderr.splitlines()
    imported = {line.split("|")[-1].strip() for line in lines if line.startswith("import time")}
    return done.returncode, [line for line in lines if not line.startswith("import time")], imported


@pytest.fixture
def inputs(tmp_path):
    (tmp_path / "words.yaml").write_text(CONFIG)
    corpus = write_jsonl(tmp_path / "a.jsonl", documents(5))
    return "--config", tmp_path / "words.yaml", "--corpus", corpus, "--store", tmp_path / "store"


def test_help_and_a_wrong_configuration_import_nothing_heavy(inputs):
    inputs[1].write_text("target: {}")
    for arguments, expected in ((("--help",), 0), (("bootstrap", *inputs), 2)):
        status, _, imported = run_alone(*arguments)
        assert (status, imported & HEAVY) == (expected, set())


def test_missing_java_gets_one_line(inputs):
    status, [message], _ = run_alone("bootstrap", *inputs, JAVA_HOME="/nowhere")
    assert status == 2
    assert "Java was not found" in message


def test_other_missing_things_are_named(wsd, inputs):
    assert "nowhere: no such file" in wsd("bootstrap", *inputs, "--corpus", "nowhere", status=2).err
    assert "has no model" in wsd("label", *inputs[2:], status=2).err
    inputs[1].write_text("pipeline: en_core_web_xl" + CONFIG)
    assert (
        "spacy download en_core_web_xl"
        in wsd("bootstrap", *inputs, "--preset", "eker", status=2).err
    )
    assert not inputs[-1].exists()


def test_help_names_every_command_once_with_an_example_that_parses():
    parser = build_parser()
    commands = parser._subparsers._group_actions[0].choices
    listed = re.findall(r"(?m)^  (\w+)  +[A-Z]", parser.description)
    assert sorted(listed) == sorted(commands)
    for name, command in commands.items():
        program, *example = shlex.split(command.format_help().splitlines()[-1])
        assert (program, parser.parse_args(example).command) == ("wsd", name)
