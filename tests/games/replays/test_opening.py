import html
import json
import re
from http.client import HTTPConnection
from unittest.mock import patch

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import translation

from games.matches.reveal import reveal
from games.replays import faults, opening
from games.replays.rates import BATCHES, FILES
from games.rules import BadRecord
from games.rules.reader import record_from_json
from games.rules.record import Record
from khouki_site.common import lanes
from khouki_site.common.admission import route_of
from tests.cases import ILLEGAL
from tests.games.rules.positions import played, record_of
from tests.matches import dealt, people, play_out
from tests.probes import ask
from tests.records import as_file, longest_record, upload

pytestmark = pytest.mark.django_db
RECORD = record_of(played(3, seed=3, moves=40)).to_json()
TEXT = json.dumps(RECORD, ensure_ascii=False, indent=2)


@pytest.fixture
def english(client):
    client.cookies["django_language"] = "en"
    return client


def send(client, content):
    return client.post("/replays/open/", {"record": as_file(content)})


def packed(page):
    return re.search(r'data-record="([^"]+)"', page.text)[1]


def table_at(client, page, move, seat=0):
    path = f"/replays/open/positions/?move={move}&seat={seat}"
    return client.post(path, {"record": packed(page)}).json()[str(move)]


def complaint(answer):
    return html.unescape(re.search(r'class="field-error".*?>(.*?)</p>', answer.text)[1])


def test_the_list_of_replays_leads_here(client):
    assert 'href="/replays/open/"' in client.get("/replays/").text


def test_a_downloaded_record_shows_the_same_tables_as_its_replay(client):
    match = play_out(dealt(*people(2), bots=2))
    page = send(client, client.get(f"/m/{match.code}/record.json").content)

    def without_faces(table):
        return re.sub(r'class="face [^"]*"', "", table)

    for move in (0, 5, match.move_count):
        stored = client.get(f"/m/{match.code}/replay/positions/", {"move": move, "seat": 1})
        opened = table_at(client, page, move, seat=1)
        assert without_faces(opened) == without_faces(stored.json()[str(move)])


def test_nothing_is_stored_and_nobody_becomes_a_guest(client):
    with CaptureQueriesContext(connection) as queries:
        page = send(client, RECORD)
        assert 'data-move="33"' in table_at(client, page, 33)
    assert [one for one in queries if not one["sql"].lstrip("(").startswith("SELECT")] == []
    assert "sessionid" not in client.cookies
    assert "data-table" not in client.get("/replays/open/").text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_record_saved_again_on_windows_opens(client, encoding):
    page = send(client, TEXT.replace("\n", "\r\n").encode(encoding))
    assert opening.unpack(packed(page)) == opening.read(TEXT.encode()).to_json()
    assert '<bdi translate="no">بازیکن 2</bdi>' in page.text


@pytest.mark.types("{owner}")
def test_names_are_text(english):
    names = ['<script>alert("x")</script>{owner}', "\u202e\ud800\0 ", "ن" * 100_000]
    players = [{"name": name, "bot": '"><b>'} for name in names]
    page = send(english, json.dumps(RECORD | {"players": players}).replace("\\u0646", "ن").encode())
    shown = page.text + table_at(english, page, 39)

    assert "<script>alert" not in shown
    assert '"><b>"' not in shown
    assert "&lt;script&gt;alert(&quot;x&quot;)&lt;/script&gt;{owner}" in shown
    assert '<bdi translate="no">Player 2</bdi>' in shown
    assert f'<bdi translate="no">{"ن" * opening.LONGEST_NAME}</bdi>' in shown


@pytest.mark.parametrize(
    ("ended", "said"),
    [
        (None, "The record stops here."),
        ({"reason": "won", "places": [1, 2, 2]}, "The record stops here."),
        ({"reason": "<b>", "places": [1]}, "The record stops here."),
        ({"reason": "left", "places": [2, 1, 3]}, '<bdi translate="no">بازیکن 1</bdi> won!'),
        ({"reason": "left", "places": [1]}, "without a winner"),
        ({"reason": "abandoned", "places": [1, 2, 2]}, "without a winner"),
    ],
)
def test_an_ending_is_believed_only_where_the_cards_allow_it(english, ended, said):
    assert said in table_at(english, send(english, RECORD | {"ended": ended}), 40)


def test_the_cards_decide_who_won():
    record = reveal(play_out(dealt(*people(2)))).to_json()
    places = record["ended"]["places"]
    for ended in (None, {"reason": "won", "places": places[::-1]}):
        assert list(opening.read(as_file(record | {"ended": ended}).read()).ended.places) == places


@pytest.mark.parametrize("case", ILLEGAL, ids=lambda case: case["why"])
def test_an_illegal_game_gets_the_checkers_reason_in_either_language(case):
    with pytest.raises(BadRecord) as refusal:
        record_from_json(case["record"])
    with translation.override("en"):
        assert faults.explained(refusal.value) == str(refusal.value)
    persian = re.sub("[\u2066\u2068].*?\u2069|JSON", "", faults.explained(refusal.value))
    assert not re.search("[a-zA-Z0-9]", persian)


@pytest.mark.parametrize(
    ("content", "reason", "persian"),
    [
        (b"", "it is empty", "خالی"),
        (b"\x89PNG\r\n\x1a\n", "not a record", "فایل بازی نیست"),
        (TEXT.encode()[:900], "cut short", "ناقص"),
        (TEXT.replace(",", "", 1).encode(), "broken at line 3, column 3", "خط ۳ ستون ۳"),
        (TEXT.encode() * 2, "open one record at a time", "فقط یک بازی"),
        (b'{"moves": ' + b"[" * 100_000, "nested too deeply", "تودرتو"),
        (RECORD | {"version": 10**999}, "version 1000", "نسخهٔ ۱۰۰۰"),
        (RECORD | {"deck": ["<b>%s"]}, "\"deck\": there is no card '<b>%s'", "کارتی به نام"),
        (RECORD | {"first": 1 + RECORD["first"] % 2}, "move 1: it is seat", "حرکت ۱، نوبت"),
        (b" " * (opening.LARGEST_FILE + 1), "The limit is 512 kB", "۵۱۲ کیلوبایت"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isascii() else "",
)
@pytest.mark.types("%s")
def test_a_bad_file_is_explained_beside_the_form(client, content, reason, persian):
    assert persian in complaint(send(client, content))
    client.cookies["django_language"] = "en"
    answer = send(client, content)
    assert (answer.status_code, reason in complaint(answer)) == (400, True)
    assert len(complaint(answer)) < 200
    assert "<b>%s" not in answer.text


def test_a_form_without_a_file_asks_for_one(english):
    assert complaint(english.post("/replays/open/")) == "Choose a file first."


def test_positions_are_given_only_for_a_record_that_the_site_packed(client):
    for record in ("", TEXT, packed(send(client, RECORD))[1:]):
        assert client.post("/replays/open/positions/", {"record": record}).status_code == 400


def test_files_have_a_rate_limit(client):
    for _ in range(FILES.count):
        FILES.hit("127.0.0.1")
    assert send(client, RECORD).status_code == 429


def test_a_long_record_counts_for_its_moves_before_they_are_replayed(client):
    page = send(client, longest_record())
    FILES.hit("127.0.0.1", uses=FILES.count - 20)
    BATCHES.hit("127.0.0.1", uses=BATCHES.count - 10)
    with patch.object(Record, "games", side_effect=AssertionError("It was replayed.")):
        assert send(client, longest_record()).status_code == 429
        assert client.post("/replays/open/positions/", {"record": packed(page)}).status_code == 429


def test_a_file_waits_behind_everything_else():
    route = route_of("/replays/open/", "POST")
    assert (route.lane, route.priority) == (lanes.REQUESTS, max(lanes.Priority))


def test_only_this_page_takes_a_file(client):
    assert client.post("/play/bot/", {"record": as_file(RECORD)}).status_code == 400


def test_a_real_server_opens_the_longest_record_and_keeps_its_limit_elsewhere(server):
    def connect():
        return HTTPConnection("127.0.0.1", server.port, timeout=60)

    page = upload(connect(), longest_record())
    last = ask(server, "/replays/open/positions/?move=2000", {"record": packed(page)})
    assert "Move limit reached" in json.loads(last.text)["2000"]

    assert ask(server, "/play/bot/", {"a": "1" * 70_000}).status == 400
    too_large = ask(server, "/replays/open/", {"a": 1}, Content_Length="600000")
    assert (too_large.status, "The limit is 512 kB" in too_large.text) == (413, True)
