"""Features of an acronym's whole document."""

import pyarrow as pa

from wsd.features import names
from wsd.features.matrix import Features
from wsd.text.acronyms import expansions


def document_features(occurrences: pa.Table) -> Features:
    distinct, places = expansions(occurrences)
    values, spelled = Features.from_rows(
        dict.fromkeys(map(names.SPELLED_OUT.format, one.spelled_out), 1.0) for one in distinct
    )
    return Features(values[places], spelled)
