"""With PyTorch and a small BERT of random weights: `make test-encoder`."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from marked import as_rows, planted_examples
from planted import CONFIG, FILLER, TOPICS, documents, labels_of, read_table, write_jsonl

from wsd.core.errors import InputError
from wsd.encoder.vectors import Encoder

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

from safetensors.torch import load_file, save_file  # noqa: E402

from wsd.encoder.network import Network, network_for  # noqa: E402

WINDOWS = [("the heron ", "crane", " nest"), ("", "cranes", ""), ("a " * 90, "crane", " lift" * 90)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "crane", "##s", *FILLER]
    words += [word for topic in TOPICS.values() for word in topic]
    transformers.BertTokenizer({word: i for i, word in enumerate(words)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "max_position_embeddings": 64}
    config = transformers.BertConfig(num_hidden_layers=2, num_attention_heads=2, **sizes)
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)


def test_a_vector_depends_on_neither_its_batch_nor_int8(folder):
    network = Network(folder)
    together = network.encode(WINDOWS)
    assert together == pytest.approx(np.vstack([network.encode([w]) for w in WINDOWS]), abs=0.01)
    assert together == pytest.approx(Network(folder, int8=False).encode(WINDOWS), abs=0.05)


def test_the_target_half_is_the_models_own_state_at_the_target(folder):
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = transformers.AutoModel.from_pretrained(folder)
    layers = model(**tokenizer("heron cranes nest", return_tensors="pt"), output_hidden_states=True)
    expected = torch.stack(layers.hidden_states)[:, 0, 2:4].mean((0, 1)).detach().numpy()
    [vector] = Network(folder, reach=1, int8=False).encode([("the heron ", "cranes", " nest egg")])
    assert vector[:32] == pytest.approx(expected, abs=1e-4)


def test_a_folder_without_a_model_is_the_users_mistake(tmp_path):
    with pytest.raises(InputError, match="cannot be loaded"):
        Network(str(tmp_path))


@pytest.fixture
def copy(folder, tmp_path):
    return shutil.copytree(folder, tmp_path / "copy@1")


def drop_weights(folder, part):
    weights = load_file(folder / "model.safetensors")
    kept = {name: one.clone() for name, one in weights.items() if part not in name}
    save_file(kept, folder / "model.safetensors")


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_only_weights_that_are_not_used_may_be_missing(folder, copy):
    drop_weights(copy, "pooler")
    assert Encoder.named(str(copy)).revision == Encoder.named(folder).revision
    drop_weights(copy, "layer.1.output.dense")
    with pytest.raises(InputError, match="2 parameters, such as encoder.layer.1.output.dense.bias"):
        Encoder.named(str(copy))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda copy: edit(copy / "config.json", intermediate_size=48), "misshapen weights"),
        (lambda copy: (copy / "model.safetensors").write_bytes(b"cut"), "cannot be loaded"),
        (lambda copy: (copy / "tokenizer.json").unlink(), "has no vocabulary"),
        (shutil.rmtree, "no such folder"),
    ],
)
def test_a_damaged_folder_is_refused(copy, damage, message):
    damage(copy)
    with pytest.raises(InputError, match=message):
        Encoder.named(str(copy))


def test_a_folder_has_no_revisions(folder):
    with pytest.raises(InputError, match="is a folder, and has no revisions"):
        Encoder.named(f"{folder}@main")


def test_another_model_at_the_same_path_is_never_taken_for_the_first(copy):
    first = Encoder.named(str(copy))
    (copy / "trainer_state.json").write_text("{}")
    assert Encoder.named(str(copy)) == first
    edit(copy / "config.json", hidden_act="relu")  # the weights stay
    second = Encoder.named(str(copy))
    assert second.key != first.key and second.network() is not first.network()
    network_for.cache_clear()
    with pytest.raises(InputError, match="holds other files"):
        first.network()


def test_a_revision_is_pinned_to_its_commit(folder, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    cached, old, new = tmp_path / "models--some--bert", "a" * 40, "b" * 40
    for commit in (old, new):
        shutil.copytree(folder, cached / "snapshots" / commit)
    edit(cached / "snapshots" / new / "config.json", num_hidden_layers=1)
    (cached / "refs").mkdir()
    for reference in ("main", "v1"):
        (cached / "refs" / reference).write_text(old)
    first = Encoder.named("some/bert")
    assert (first.name, first.snapshot) == ("some/bert", old)

    (cached / "refs/main").write_text(new)
    network_for.cache_clear()
    assert first.network().revision == first.revision != Encoder.named("some/bert").revision
    assert Encoder.named("some/bert@v1") == Encoder.named(f"some/bert@{old}") == first
    with pytest.raises(InputError, match="has changed since"):
        replace(first, snapshot="").network()
    with pytest.raises(InputError, match="some/bert@v2 cannot be loaded"):
        Encoder.named("some/bert@v2")


def test_a_folder_that_only_the_driver_saw_stops_the_run(wsd, spark, copy, tmp_path, monkeypatch):
    encoder = Encoder.named(str(copy))
    monkeypatch.setattr(Encoder, "named", lambda given: encoder)
    shutil.rmtree(copy)
    examples = write_jsonl(tmp_path / "examples.jsonl", as_rows(planted_examples(30)))
    train = "train", "--examples", examples, "--store", tmp_path / "store", "--encoder", copy
    error = wsd(*train, "--analysis", "surface", status=2).err
    assert f"The encoder's folder {copy} on " in error and "mount it at this path" in error


def test_vectors_are_kept_reused_and_forgotten(wsd, spark, folder, tmp_path):
    store, corpus = tmp_path / "store", tmp_path / "corpus.jsonl"
    examples = write_jsonl(tmp_path / "examples.jsonl", as_rows(planted_examples(30)))
    unclear = [{"id": word, "text": f"{word} crane"} for word in FILLER]
    write_jsonl(corpus, documents(20, words=("crane",)) + unclear)
    train = "train", "--examples", examples, "--store", store, "--encoder", folder
    wsd(*train, "--analysis", "surface")
    wsd("label", "--corpus", corpus, "--store", store)
    rules = [row[6] for row in labels_of(store)]
    encoded = sum(rule.startswith("by the encoder") for rule in rules)
    assert 0 < encoded < len(rules) and len(read_table(store, "vectors")) == 30 + encoded
    assert "by the encoder" in wsd("explain", "the crane", "--store", store).out

    wsd(*train, "--corpus", corpus, "--teach-only")
    assert not any("encoder" in row[6] for row in labels_of(store))
    assert len(read_table(store, "vectors")) == 30 + len(rules)

    (tmp_path / "seeds.yaml").write_text(CONFIG)
    wsd("bootstrap", "--config", tmp_path / "seeds.yaml", "--corpus", corpus, *train[3:])
    assert "by the encoder: like other occurrences" in [row[6] for row in labels_of(store)]
    assert len(read_table(store, "vectors")) == 30 + len(rules)
    wsd("forget", "--store", store, "--shard", corpus)
    assert len(read_table(store, "vectors")) == 30


def test_a_correction_keeps_the_encoder_of_a_bootstrap(wsd, spark, folder, tmp_path):
    store, config, sheet = tmp_path / "store", tmp_path / "words.yaml", tmp_path / "review.csv"
    config.write_text(CONFIG)
    corpus = write_jsonl(tmp_path / "corpus.jsonl", documents(40))
    wsd("bootstrap", "--config", config, "--corpus", corpus, "--store", store, "--encoder", folder)
    key = wsd("review", "--store", store, "--output", "-").out.split(",")[-1].strip()
    sheet.write_text(f"target,sense,key\ncrane,bird,{key}\n")
    wsd("correct", sheet, "--store", store)
    assert read_table(store, "models", "method") == [(f"seeds, encoder {folder}",)] * 2
    assert [row[6] for row in labels_of(store)].count("corrected by the user") == 1
