"""The cases in tests/data, with their right results."""

import json
from pathlib import Path

DATA = Path(__file__).parent / "data"


def _lines(name):
    return [json.loads(line) for line in (DATA / name).read_text("utf-8").splitlines()]


LEGAL = _lines("legal.jsonl") + _lines("pretty-legal.jsonl")
ILLEGAL = _lines("illegal.jsonl") + _lines("pretty-illegal.jsonl")
PERSIAN = json.loads((DATA / "persian_inputs.json").read_text("utf-8"))


def listed_in(name, separator):
    lines = (DATA / name).read_text("utf-8").splitlines()
    return [one for line in lines if not line.startswith("#") for one in line.split(separator)]
