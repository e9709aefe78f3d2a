"""`python -m games.bots.review` reads a game record on stdin and prints its review as JSON."""

import io
import json
import os
import sys

from games.rules import BadRecord
from games.rules.files import read_file

LOWEST_PRIORITY = 19
THREAD_LIMITS = (
    "MKL_NUM_THREADS",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


def main() -> None:
    # Run at the lowest CPU priority, so that reviews do not slow down live matches.
    if sys.platform != "win32":
        os.nice(LOWEST_PRIORITY)
    os.environ.update(dict.fromkeys(THREAD_LIMITS, "1"))
    # Imported late, because numpy reads the thread-limit environment variables on import.
    from games.bots.review.analysis import review_record

    assert isinstance(sys.stdin.buffer, io.BufferedReader)
    try:
        record = read_file(sys.stdin.buffer)
    except BadRecord as error:
        sys.exit(str(error))
    print(json.dumps(review_record(record).to_json(), separators=(",", ":")))


if __name__ == "__main__":
    main()
