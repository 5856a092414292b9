import json
import random

import pytest
import yaml
from planted import CONFIG, documents, read_table, sentence, write_jsonl

from wsd import bootstrap, load

SET = """
  RA:
    forms: [RA]
    senses:
      bird: {forms: [red avocet]}
      machine: {forms: [rotary arm, robot arm]}
"""
ASKED = ["Heron RA marsh nest.", "Cable RA winch steel."]


def texts():
    rng, forms = random.Random(0), {"bird": "Red Avocet", "machine": "rotary arm"}
    return ASKED + [sentence(rng, *one) for _ in range(80) for one in forms.items()]


def write_conllu(path):
    lines = []
    for number, text in enumerate(texts()):
        lines += [f"# newdoc id = {number}"]
        for at, word in enumerate(text[:-1].split(), 1):
            lines += [f"{at}\t{word}\t{word.lower()}\tNOUN\tNN\t_\t{at - 1}\tdep\t_\t_"]
        lines += [""]
    path.write_text("\n".join(lines) + "\n")
    return path


@pytest.mark.parametrize("tagged", [False, True])
def test_the_thesis_s_method_learns_a_confusion_set(wsd, spark, tmp_path, tagged):
    config, store = tmp_path / "sets.yaml", tmp_path / "store"
    config.write_text("targets:" + SET)
    if tagged:
        corpus = write_conllu(tmp_path / "a.conllu")
    else:
        corpus = write_jsonl(tmp_path / "a.jsonl", [{"text": text} for text in texts()])
    wsd("bootstrap", "--config", config, "--corpus", corpus, "--store", store, "--preset", "eker")
    assert read_table(store, "labels", "doc_id", "sense") == [("0", "bird"), ("1", "machine")]
    rules = " ".join(load(store).rules()["rule"])
    assert not any(word in rules for word in ("red", "avocet", "rotary", "arm"))
    if not tagged:
        assert "RA: bird" in wsd("explain", ASKED[0], "--store", store).out


def test_python_learns_a_set_beside_seeds():
    config = yaml.safe_load(CONFIG.replace("targets:\n", "targets:" + SET))
    model = bootstrap(texts() + [row["text"] for row in documents(40)], config=config)
    assert {name: one.learned for name, one in model.targets.items()} == {"RA": True, "crane": True}


def test_check_counts_forms_beside_seeds(wsd, spark, tmp_path):
    rows = [{"text": text} for text in texts() + texts()[:9]]  # a copy counts once
    corpus = write_jsonl(tmp_path / "a.jsonl", rows + documents(20))
    config = tmp_path / "sets.yaml"
    check = "check", "--config", config, "--corpus", corpus
    config.write_text(CONFIG.replace("targets:\n", "targets:" + SET))
    spelled, seeded = json.loads(wsd(*check, "--json").out)
    assert [form["hits"] for form in spelled["seeds"]] == [80, 80, 0]
    assert (spelled["occurrences"], spelled["can_learn"], seeded["can_learn"]) == (162, True, True)

    config.write_text("targets:" + SET.replace("rotary arm, ", ""))
    out = wsd(*check, status=2).out
    assert "bird     red avocet  80" in out and "RA.senses.machine: none of its forms" in out
