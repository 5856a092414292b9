import json
import random

from planted import read_table, sentence, write_jsonl

CONFIG = """
language: es
targets:
  ingles:
    senses:
      ingles: {forms: [ingles]}
      inglés: {forms: [inglés]}
  RA:
    forms: [RA]
    senses:
      bird: {forms: [red avocet]}
      machine: {forms: [rotary arm]}
      unseen: {forms: [right atrium]}
"""


def test_spellings_teach_senses_without_seeds(wsd, tmp_path):
    rng = random.Random(0)
    texts = ["Un heron y un RA en el marsh.", "El RA, con cable y winch."]
    for number in range(40):
        texts += [f"Habló inglés día {number}", f"Dolían ingles aquí {number}"]
        texts += [sentence(rng, "bird", "Red Avocet"), sentence(rng, "machine", "rotary arm")]
    corpus, store = write_jsonl(tmp_path / "a.jsonl", [{"text": t} for t in texts]), tmp_path / "s"
    (tmp_path / "sets.yaml").write_text(CONFIG, encoding="utf-8")
    out = wsd(
        "bootstrap", "--config", tmp_path / "sets.yaml", "--corpus", corpus, "--store", store
    ).out
    assert "RA.senses.unseen: none of its forms" in out
    labels = read_table(store, "labels", "target", "doc_id", "sense")
    assert [row[1:] for row in labels if row[0] == "RA"] == [("0", "bird"), ("1", "machine")]

    # Text that needs its accents back has lost them in the context too.
    bare = [
        {"target": "ingles", "text": text} for text in ("Hablo ingles dia", "Dolian ingles aqui")
    ]
    examples = write_jsonl(tmp_path / "bare.jsonl", bare)
    out = wsd("predict", "--examples", examples, "--store", store, "--output", "-").out
    assert [json.loads(line)["sense"] for line in out.splitlines()] == ["inglés", "ingles"]
