"""Relabel a block of occurrences with a list, and count the evidence per sense."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from wsd.features.matrix import VALUE_STEPS, Features, fixed_point, present, reduce_rows
from wsd.model.decision_list import FIRST, Matcher, softmax
from wsd.model.discourse import Discourse
from wsd.text.occurrences import DOCUMENT_SHIFT

_SHARPENING = 2  # soft labels are squared: flatter ones let a rare sense absorb unclear cases

VOCABULARY = pa.schema({"feature": pa.string(), "documents": pa.int64(), "mass": pa.float64()})


class Block(NamedTuple):
    """Some whole documents' occurrences of one target, over that target's vocabulary."""

    values: sparse.csr_array
    places: np.ndarray
    lots: np.ndarray  # by which a sample is drawn
    whole: Discourse | None = None  # if the rows are only a part of one long document


class Relabelling(NamedTuple):
    """All that a worker needs to label one target's occurrences in one iteration."""

    matcher: Matcher
    seeds: sparse.csr_array  # feature × sense
    from_seeds: bool = False  # whether the nearest seed decides, in place of the list
    one_sense_per_document: bool = False
    ruled_out: sparse.csr_array | None = None  # feature × sense: the marks of parts of speech


class Counts(NamedTuple):
    evidence: np.ndarray  # feature × sense, by soft labels and weights
    occurrences: np.ndarray  # feature × sense, by whole occurrences
    shares: np.ndarray  # per sense, by soft labels and weights
    labelled: np.ndarray  # per sense, by whole occurrences

    def packed(self) -> np.ndarray:
        """One array, so that blocks can be added up."""
        return np.vstack(self)

    @classmethod
    def unpacked(cls, packed: np.ndarray) -> "Counts":
        evidence, occurrences = np.split(packed[:-2], 2)
        return cls(evidence, occurrences, packed[-2], packed[-1])


def document_weights(places: np.ndarray, whole: int = 0) -> np.ndarray:
    """A document with n occurrences counts as √n, so that one long article is not a sense.

    `whole` is n, if the places are only a part of one document.
    """
    documents = places >> DOCUMENT_SHIFT
    sizes = np.maximum(np.bincount(documents)[documents], whole)
    return np.maximum(fixed_point(sizes**-0.5, VALUE_STEPS), 1 / 64)


def count_features(features: Features, places: np.ndarray, whole: int = 0) -> pa.Table:
    """In how many documents each feature occurs, and with what total value."""
    size = len(places)
    members = sparse.csr_array((np.ones(size), (places >> DOCUMENT_SHIFT, np.arange(size))))
    in_documents = np.bincount((members @ features.values).indices, minlength=len(features.names))
    mass = document_weights(places, whole) @ features.values
    table = pa.table([features.names, in_documents, mass], schema=VOCABULARY)
    return table.filter(in_documents > 0)


def without_documents(counts: pa.Table, counted: pa.ChunkedArray) -> pa.Table:
    """A part of a long document does not count it again for the features of the earlier parts."""
    documents = counts["documents"].to_numpy().copy()
    documents[pc.index_in(counted, counts["feature"]).drop_null().to_numpy()] = 0
    return counts.set_column(1, "documents", pa.array(documents))


def add_feature_counts(counts: pa.Table) -> pa.Table:
    sums = counts.group_by("feature", use_threads=False).aggregate(
        [("documents", "sum"), ("mass", "sum")]
    )
    return sums.select(["feature", "documents_sum", "mass_sum"]).rename_columns(VOCABULARY.names)


class VocabularyLimits(NamedTuple):
    min_documents: int
    size: int
    required: pa.Array  # seeds
    banned: pa.Array


def choose_vocabulary(counts: pa.Table, limits: VocabularyLimits, welcome: pa.Array) -> pa.Table:
    """The features worth a rule, commonest first. The `welcome` ones need only occur once."""
    feature = counts["feature"]
    required = pc.is_in(feature, limits.required)
    common = pc.or_(pc.greater_equal(counts["documents"], limits.min_documents), required)
    wanted = pc.and_not(
        pc.or_(common, pc.is_in(feature, welcome)), pc.is_in(feature, limits.banned)
    )
    order = [("required", "descending"), ("documents", "descending"), ("feature", "ascending")]
    chosen = counts.append_column("required", required).filter(wanted).sort_by(order)
    return chosen[: limits.size].drop_columns("required").combine_chunks()


def relabel(block: Block, step: Relabelling) -> tuple[np.ndarray, np.ndarray]:
    """Each occurrence's sense (-1 for none), and the soft label that it is counted with."""
    senses = np.eye(step.seeds.shape[1] + 1)[:, :-1]  # a row per sense, and a last one for none
    if step.from_seeds:
        chosen = _nearest_seed(block.values, step.seeds)
        return chosen, senses[chosen]
    places = block.places if step.one_sense_per_document else None
    scores, answered = step.matcher.scores(block.values, places, block.whole)
    chosen = np.where(answered, scores.argmax(axis=1), -1)
    return chosen, senses[chosen] if step.matcher.decide == FIRST else softmax(scores * _SHARPENING)


def _nearest_seed(values: sparse.csr_array, seeds: sparse.csr_array) -> np.ndarray:
    per_sense = [
        reduce_rows(np.maximum, values.data * is_seed[values.indices], values, 0)
        for is_seed in seeds.toarray().T
    ]
    nearness = np.stack(per_sense, axis=1)
    return np.where(nearness.any(axis=1), nearness.argmax(axis=1), -1)


def _among_allowed(
    chosen: np.ndarray, soft: np.ndarray, allowed: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each label's weight goes to the senses that remain, if it gave them any."""
    left = soft * allowed
    totals = left.sum(axis=1, keepdims=True)
    left *= soft.sum(axis=1, keepdims=True) / np.where(totals, totals, 1)
    is_moved = (chosen >= 0) & ~allowed[np.arange(len(chosen)), chosen]
    return np.where(is_moved, np.where(left.any(axis=1), left.argmax(axis=1), -1), chosen), left


def count_labels(values: sparse.csr_array, labels: np.ndarray) -> np.ndarray:
    """Feature × sense: the occurrences with the feature, given their occurrence × sense labels."""
    return present(values).T @ labels


def count_evidence(block: Block, step: Relabelling) -> Counts:
    chosen, soft = relabel(block, step)
    if step.ruled_out is not None and step.ruled_out.nnz:
        chosen, soft = _among_allowed(chosen, soft, (block.values @ step.ruled_out).toarray() == 0)
    whole = (chosen[:, None] == np.arange(soft.shape[1])).astype(float)
    occurrences = count_labels(block.values, whole)
    if step.matcher.decide == FIRST:
        return Counts(occurrences, occurrences, whole.sum(axis=0), whole.sum(axis=0))
    weights = document_weights(block.places, len(block.whole.places) if block.whole else 0)
    weighted = fixed_point(soft * weights[:, None])
    return Counts(block.values.T @ weighted, occurrences, weighted.sum(axis=0), whole.sum(axis=0))
