from importlib.metadata import entry_points

import spacy

TEXT = "A heron's nest, and the crane's."


def senses(doc):
    return {token.text: token._.sense for token in doc if token._.sense}


def test_the_entry_point_puts_senses_on_tokens(model, tmp_path):
    assert "wsd" in entry_points(group="spacy_factories").names
    model.save(tmp_path / "crane.parquet")
    nlp = spacy.blank("en")
    nlp.add_pipe("wsd", config={"model": str(tmp_path / "crane.parquet")})
    docs = list(nlp.pipe([TEXT, "", "Cranes lift cargo."], batch_size=2))
    assert list(map(senses, docs)) == [{"crane": "bird"}, {}, {"Cranes": "machine"}]
    token, [label] = docs[2][0], model.label(docs[2].text)
    assert (token._.sense_confidence, token._.sense_rule) == (label.confidence, label.rule)

    nlp.to_disk(tmp_path / "pipeline")
    (tmp_path / "crane.parquet").unlink()
    assert not hasattr(nlp.get_pipe("wsd"), "model")  # spaCy would take it for a network
    assert senses(spacy.load(tmp_path / "pipeline")(TEXT)) == {"crane": "bird"}
