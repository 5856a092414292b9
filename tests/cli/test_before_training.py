from pathlib import Path

from planted import CONFIG, write_jsonl

CORPUS = "--corpus", Path(__file__).parents[2] / "sample/corpus"


def test_a_suggested_configuration_passes_the_check(wsd, spark, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shown = wsd("suggest", "crane", "absent", *CORPUS).out
    assert "[crane]" in shown and '"absent" does not occur' in shown
    [crane] = wsd("check", "--config", "crane.yaml", *CORPUS, "--json").json
    assert crane["can_learn"] and min(seed["hits"] for seed in crane["seeds"]) > 1


def test_suggest_leaves_an_existing_file_alone(wsd, spark, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bass.yaml").write_text("mine")
    assert "exists" in wsd("suggest", "bass", *CORPUS, "--output", "bass.yaml", status=2).err
    assert "seeds: [" in wsd("suggest", "bass", *CORPUS).out
    assert (tmp_path / "bass.yaml").read_text() == "mine"


def test_check_fails_when_nothing_could_be_learned(wsd, spark, tmp_path):
    config = tmp_path / "words.yaml"
    config.write_text("targets: {crane: {senses: {a: {seeds: [birdd]}}}}")
    assert 'Did you mean "bird"' in wsd("check", "--config", config, *CORPUS, status=2).out


def test_check_counts_the_forms(wsd, spark, tmp_path):
    (config := tmp_path / "words.yaml").write_text(CONFIG)
    texts = "Cranes lift. The crane lifts.", "A heron craned, by a cr\u00adane."
    corpus = write_jsonl(tmp_path / "a.jsonl", [{"text": text} for text in texts])
    assert "forms: crane 2, cranes 1\n" in wsd("check", "--config", config, "--corpus", corpus).out
