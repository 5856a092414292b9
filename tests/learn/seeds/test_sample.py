import numpy as np
import pyarrow as pa
import pytest
from scipy import sparse

from wsd.learn.seeds.counting import Block
from wsd.learn.seeds.sample import SAMPLE_SIZE, Sampler, Signs, draw_lots
from wsd.text.occurrences import DOCUMENT_SHIFT

SEED, COMMON = range(2)
SAMPLER = Sampler(Signs(sparse.csr_array([[1.0, 0], [0, 0]]), sparse.csr_array((2, 2))), 1)


def block(sizes, rng, seeded=0.002):
    documents = np.repeat(np.arange(len(sizes)), sizes)
    places = (documents << DOCUMENT_SHIFT) + np.concatenate([np.arange(n) * 50 for n in sizes])
    hashes = rng.integers(-(2**63), 2**63 - 1, len(sizes))[documents]
    values = np.stack([rng.random(len(places)) < seeded, rng.integers(1, 64, len(places))], axis=1)
    lots = draw_lots(pa.table({"text_hash": hashes}), places)
    return Block(sparse.csr_array(values / 64), places, lots)


@pytest.mark.parametrize("seed", range(5))
def test_samples_of_parts_merge_into_the_sample_of_the_whole(seed):
    rng = np.random.default_rng(seed)
    whole = block(rng.zipf(1.8, 3000).clip(1, 500), rng)
    owners = rng.integers(0, 5, 3000)[whole.places >> DOCUMENT_SHIFT]
    parts = (np.flatnonzero(owners == part) for part in rng.permutation(5))
    merged = SAMPLER.sample(
        SAMPLER.lowest([Block(*(one[at] for one in whole[:3]))]) for at in parts
    )
    direct = SAMPLER.sample([whole])
    assert (merged.values != direct.values).nnz == 0
    assert all(map(np.array_equal, merged[1:], direct[1:]))
    assert SAMPLE_SIZE <= len(direct.places) < 1.1 * SAMPLE_SIZE
    assert direct.has_seed.sum() == whole.values[:, [SEED]].nnz  # a rare sense is seen whole


def test_one_huge_document_does_not_fill_the_sample():
    sample = SAMPLER.sample([block([100_000, *[2] * 2000], np.random.default_rng(0), 0)])
    assert np.bincount(sample.places >> DOCUMENT_SHIFT).max() < 30
