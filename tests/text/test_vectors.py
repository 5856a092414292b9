from hashlib import sha256

from wsd.text.vectors import word_vectors


def test_the_vectors_are_those_that_every_accuracy_figure_rests_on():
    pieces, table = word_vectors(["heron", "crane operator", "naïve"])
    assert pieces.indices.tolist() == [13444, 29876, 12220, 484, 5455, 1055, 30085, 345]
    assert sha256(table.tobytes()).hexdigest().startswith("71268a377c8713d7")
