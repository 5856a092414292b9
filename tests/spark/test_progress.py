import pytest

from wsd.core.errors import InputError
from wsd.spark.progress import progress


def test_an_executors_input_error_reaches_the_user_as_one(spark):
    def refuse(batches):
        raise InputError("The folder is missing.")
        yield

    with pytest.raises(InputError, match=r"^The folder is missing\.$"), progress("Working"):
        spark.range(1).mapInArrow(refuse, "id long").collect()
