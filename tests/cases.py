"""The cases in tests/data, with their right results."""

import json
from pathlib import Path

DATA = Path(__file__).parent / "data"


def _lines(name):
    return [json.loads(line) for line in (DATA / name).read_text("utf-8").splitlines()]


LEGAL, ILLEGAL = _lines("legal.jsonl"), _lines("illegal.jsonl")
PERSIAN = json.loads((DATA / "persian_inputs.json").read_text("utf-8"))
