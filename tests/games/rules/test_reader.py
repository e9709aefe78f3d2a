import json
from copy import deepcopy
from io import BufferedReader, BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.rules import PRETTY, BadRecord
from games.rules.files import read_file
from games.rules.reader import record_from_json
from games.rules.record import position
from tests.cases import ILLEGAL, LEGAL
from tests.games.rules.positions import played, record_of

RECORD = record_of(played(4, seed=3, moves=50)).to_json()
PRETTY_RECORD = record_of(played(3, seed=3, ruleset=PRETTY)).to_json()
TEXT = json.dumps(RECORD, ensure_ascii=False, indent=2)
seeded = settings(derandomize=True, max_examples=300, deadline=None, database=None)


def read(data):
    return read_file(BufferedReader(BytesIO(data)))


@pytest.mark.parametrize("case", LEGAL)
def test_a_legal_game_reaches_its_position(case):
    assert position(record_from_json(case["record"]).replay()) == case["position"]


@pytest.mark.parametrize("case", ILLEGAL, ids=lambda case: case["why"])
def test_an_illegal_game_is_refused_at_its_move(case):
    with pytest.raises(BadRecord) as refusal:
        record_from_json(case["record"])
    assert refusal.value.move == case["move"]


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("utf-16-le"),
        b"\xfe\xff" + TEXT.encode("utf-16-be"),
        TEXT.replace("\n", "\r\n").encode(),
        f"\n\n{TEXT}\n\n".encode(),
        json.dumps(RECORD, indent="\t", sort_keys=True).encode(),
        json.dumps({"comment": [1], **RECORD}).encode(),
    ],
    ids=["bom", "utf-16", "le", "be", "crlf", "blank lines", "tabs, sorted", "unknown key"],
)
def test_a_record_saved_again_reads_the_same(saved):
    assert read(saved).to_json() == RECORD


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n", "not a record"),
        (b'{"name": "x"}', "not a record"),
        (TEXT.encode()[:900], "cut short"),
        (TEXT.encode() + b" " * 4_200_000, "too large"),
        (b'{"moves": ' + b"[" * 100_000, "nested too deeply"),
        (TEXT.encode() * 2, "--lines"),
        (json.dumps({**RECORD, "version": 3}).encode(), "version 3"),
        (json.dumps({**RECORD, "version": 2, "ruleset": []}).encode(), "one of: classic, pretty"),
        (json.dumps({**RECORD, "seed": "0" * 64}).encode(), "does not follow from the seed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(BadRecord, match=cause):
        read(data)


def test_a_classic_game_is_read_from_either_version_and_written_as_the_first():
    assert (RECORD["version"], "ruleset" in RECORD) == (1, False)
    assert record_from_json({**RECORD, "version": 2, "ruleset": "classic"}).to_json() == RECORD


def test_a_pretty_game_is_written_as_version_2():
    assert (PRETTY_RECORD["version"], PRETTY_RECORD["ruleset"]) == (2, "pretty")


anything = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(["mud", "", "\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner),
    max_leaves=5,
)


def only_the_readers_own_error(data):
    try:
        record = read(data)
    except BadRecord as error:
        assert "\n" not in str(error)  # noqa: PT017
    else:
        assert position(record.replay())["moves"] == len(record.moves)


@seeded
@given(st.data(), anything)
def test_a_record_with_any_value_anywhere_raises_only_the_readers_error(data, value):
    holder = record = deepcopy(data.draw(st.sampled_from([RECORD, PRETTY_RECORD])))
    while True:
        key = data.draw(
            st.sampled_from(list(holder if isinstance(holder, dict) else range(len(holder))))
        )
        if not (
            isinstance(holder[key], dict | list) and holder[key] and data.draw(st.integers(0, 3))
        ):
            break
        holder = holder[key]
    holder[key] = value
    only_the_readers_own_error(json.dumps(record).encode())


@seeded
@given(st.integers(0, len(TEXT)), st.integers(0, 40), st.binary(max_size=6))
def test_a_record_with_damaged_bytes_raises_only_the_readers_error(at, length, junk):
    data = TEXT.encode()
    only_the_readers_own_error(data[:at] + junk + data[at + length :])
