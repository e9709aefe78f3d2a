import hashlib
import json
from dataclasses import replace
from io import StringIO

import pytest
from django.core.management import call_command
from django.urls import reverse

from games.matches import endings
from games.matches.reveal import reveal
from games.models import Match, Seed
from games.replays import fairness
from games.replays.views.records import ARCHIVES
from games.rules import SEAT_COUNTS, Exchange
from games.rules.record import position
from tests.matches import dealt, now_at, people, person, play_out, step

pytestmark = pytest.mark.django_db


def checked(tmp_path, content, *flags):
    (file := tmp_path / "download").write_bytes(content)
    call_command("check_record", file, *flags, stdout=(output := StringIO()))
    return [json.loads(line) for line in output.getvalue().splitlines()]


def chunks_of(response):
    return list(response.streaming_content)


def with_reshuffles(moves=40):
    match = dealt(*people(2))
    for _ in range(moves):
        snapshot = now_at(match)
        step(match, Exchange(snapshot.view(snapshot.view(None).turn).hand))
    endings.end_by_moderator(match_id=match.pk)
    return now_at(match).match


def fair_page(client, match):
    client.cookies["django_language"] = "en"
    return client.get(reverse("fair_deal", args=[match.code])).text


@pytest.mark.parametrize("size", SEAT_COUNTS)
def test_a_downloaded_record_passes_check_record_seed_included(client, tmp_path, size):
    match = dealt(person("سارا"), *people(size - 2), bots=1, seed=size)
    seal = match.seed_hash
    play_out(match)

    answer = client.get(f"/m/{match.code}/record.json")

    assert checked(tmp_path, answer.content) == [position(now_at(match)._game)]
    record = answer.json()
    assert hashlib.sha256(bytes.fromhex(record["seed"])).hexdigest() == seal
    assert (record["players"][0], record["players"][-1]["bot"]) == ({"name": "سارا"}, "normal")
    assert record["ended"] == {"reason": "won", "places": [s.place for s in now_at(match).seats]}


def test_all_of_ones_own_finished_matches_stream_as_lines_for_check_record(client, tmp_path):
    me = person()
    for moves, users in enumerate([(me, person()), people(2), (person(), me, person())]):
        match = dealt(*users)
        for _ in range(moves):
            step(match)
        endings.end_by_moderator(match_id=match.pk)
    dealt(me, person())  # Still secret.
    client.force_login(me)

    chunks = chunks_of(client.get(reverse("own_records"), headers={"Accept-Encoding": "gzip"}))

    assert len(chunks) == 2
    assert [line["moves"] for line in checked(tmp_path, b"".join(chunks), "--lines")] == [0, 2]


def test_the_download_of_all_records_needs_a_user_and_is_limited(client):
    assert client.get(reverse("own_records")).status_code == 403
    client.force_login(person())
    answers = [client.get(reverse("own_records")).status_code for _ in range(ARCHIVES.count + 1)]
    assert answers == [200] * ARCHIVES.count + [429]


def test_the_fair_deal_page_shows_the_seed_and_every_shuffle(client):
    match = with_reshuffles()
    record, page = reveal(match), fair_page(client, match)

    piles = [record.deck, *(made.reshuffle for made in record.moves if made.reshuffle)]
    assert len(piles) == page.count("data-pile=") == 3
    assert all(f'data-pile="{" ".join(pile)}"' in page for pile in piles)
    assert record.seed.hex() in page
    assert match.seed_hash in page
    assert "nobody changed them" in page
    assert "It does not fit" not in page


def test_a_seed_that_does_not_fit_the_seal_is_reported(client):
    match = with_reshuffles(moves=0)
    Match.objects.filter(pk=match.pk).update(seed_hash="0" * 64)
    page = fair_page(client, match)
    assert "do not fit its seal" in page
    assert page.count("It does not fit") == 1


def test_a_seed_that_does_not_fit_the_moves_is_reported(client):
    match = with_reshuffles()
    Seed.objects.filter(pk=match.pk).update(secret=bytes(32))
    assert "do not fit its seal" in fair_page(client, match)


def test_the_audit_names_the_shuffle_that_does_not_follow_from_the_seed():
    match = with_reshuffles()
    record = reveal(match)
    moves = list(record.moves)
    at = next(at for at, made in enumerate(moves) if made.reshuffle)
    moves[at] = replace(moves[at], reshuffle=moves[at].reshuffle[::-1])

    audit = fairness.audit_record(replace(record, moves=tuple(moves)), seal=match.seed_hash)

    assert not audit.passed
    assert [one.move for one in audit.shuffles if not one.follows_from_seed] == [at + 1]
