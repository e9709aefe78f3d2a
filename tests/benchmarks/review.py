"""What working out a review costs, beside release 1.1.0 on the same records."""

import json
import subprocess
import sys
from random import Random

from games.bots import Level
from games.bots.arena import play_record
from games.rules import CLASSIC, PRETTY
from tests.benchmarks import baseline
from tests.servers import ROOT

TABLES = [(CLASSIC, 2), (CLASSIC, 4), (CLASSIC, 6), (PRETTY, 2), (PRETTY, 4)]
GAMES, RUNS = 4, 3
# The first record warms up, so that imports do not dilute the ratio.
REVIEW = """
import os
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
import json, sys, time
from games.bots.review.analysis import review_record
from games.rules.reader import record_from_json
records = [record_from_json(one) for one in json.load(sys.stdin)]
review_record(records[0])
began = time.process_time()
for record in records:
    json.dumps(review_record(record).to_json())
print(time.process_time() - began)
"""


def measure() -> dict[str, float]:
    rng = Random(0)
    records = json.dumps(
        [
            play_record([Level.NORMAL] * seats, rng, ruleset).to_json()
            for ruleset, seats in TABLES * GAMES
        ]
    )
    with baseline.checked_out() as released:
        runs = [[_seconds(code, records) for code in (ROOT, released)] for _ in range(RUNS)]
    now, before = map(min, zip(*runs, strict=True))
    return {"review_over_1_1_0": now / before}


def _seconds(code, records):
    command = [sys.executable, "-c", REVIEW]
    return float(subprocess.check_output(command, cwd=code, input=records, text=True))
