"""The features that only acronyms have."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from wsd.features import names
from wsd.features.matrix import Features
from wsd.text.acronyms import expansions

# Units, eras and standards are told by their numbers, whatever the topic: "5 AU", "RFC 822".
NUMBER_RULES = pa.array(["after a number", "before a number"])


def acronym_features(occurrences: pa.Table) -> list[Features]:
    distinct, places = expansions(occurrences)
    in_document = Features.from_rows(
        dict.fromkeys(map(names.SPELLED_OUT.format, one.spelled_out), 1.0) for one in distinct
    )
    beside = [
        pc.match_substring_regex(occurrences["tokens_before"], r"(^| )\d\S*$"),
        pc.match_substring_regex(occurrences["tokens_after"], r"^\d"),
    ]
    numbers = sparse.csr_array(np.column_stack(beside).astype(float))
    return [
        in_document._replace(values=in_document.values[places]),
        Features(numbers, NUMBER_RULES),
    ]
