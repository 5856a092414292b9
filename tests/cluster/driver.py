"""A job that runs one command for each line of a pipe, so that many tests share a start."""

import io
import json
import sys
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from unittest.mock import patch

from wsd.cli.main import main


def serve(commands):
    for line in commands:
        arguments, disabled = json.loads(line)
        with ExitStack() as stack, redirect_stdout(io.StringIO()) as out, redirect_stderr(out):
            for function in disabled:
                stack.enter_context(patch(function, return_value=None))
            status = main(arguments)
        print("RESULT", json.dumps([status, out.getvalue()]), flush=True)


if __name__ == "__main__":
    with open(sys.argv[1]) as pipe:  # spark-submit does not pass on its standard input
        serve(pipe)
