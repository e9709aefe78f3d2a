import json
import re

import pytest
from django.core.management import call_command
from django.urls import reverse

from accounts.models import User
from games.bots.review import Verdict
from games.climbing import awards
from games.climbing.careers import career_of
from games.matches import endings, practice, snapshots, tables
from games.matches.reveal import reveal
from games.models import Match, Seed
from games.moderation.models import Action
from games.rules import FairShuffle
from tests.finished import reviewed
from tests.games.moderation.scenes import sanctioned
from tests.matches import (
    advance,
    dealt,
    in_english,
    now_at,
    people,
    person,
    play_out,
    step,
)
from tests.records import as_file

pytestmark = pytest.mark.django_db


@pytest.fixture
def source():
    """Two people and a bot, with a reshuffle before its 60th move."""
    match = dealt(*people(2), bots=1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("games.matches.turns.choose_move", lambda level, view, rng: view.legal[-1])
        advance(match, 60)
    assert now_at(match)._game.reshuffles
    return play_out(match)


def play_on(client, match, move=10, seat=1):
    return client.post(reverse("play_on", args=[match.code]), {"move": move, "seat": seat})


def begun(source, user, moves=10, seat=1):
    start = practice.Start.at(source, moves=moves, seat=seat)
    return practice.play_on(user=user, start=start)


@pytest.mark.parametrize("moves", [0, 10, 60])
def test_it_starts_with_what_the_seat_saw_and_survives_a_restart(source, moves):
    match, before = begun(source, person(), moves), list(reveal(source).games())[moves]
    seen = now_at(match).view(1)
    assert (seen.hand, seen.pigs, seen.turn) == (before.hands[1], before.pigs, before.turn)
    assert (seen.history, seen.discard_pile) == (before.history, before.discard_pile)

    for _ in range(4):
        step(match)
    game = now_at(match)._game
    snapshots.forget_all()
    assert now_at(match)._game == game


def test_a_visitor_takes_the_seat_as_a_guest_among_bots_that_keep_their_names(source):
    answer = play_on(in_english(), source)
    match = Match.objects.get(practice_from=10)
    replaced, own, kept = match.seats.all()

    assert answer.url == match.get_absolute_url()
    assert (own.user.is_guest, replaced.bot, match.public) == (True, "normal", False)
    assert replaced.name != kept.name == source.seats.last().name


def test_the_public_seed_of_the_source_tells_nothing_of_the_new_cards(source):
    first, second = (now_at(begun(source, person()))._game for _ in range(2))
    assert len({first.draw_pile, second.draw_pile, list(reveal(source).games())[10].draw_pile}) == 3
    public, cards = FairShuffle(reveal(source).seed), first.draw_pile
    assert len({one(cards, 1) for one in (first.shuffle, second.shuffle, public)}) == 3


def test_its_record_has_no_seed_and_passes_the_check(source, tmp_path, capsys):
    match = begun(source, person(), moves=60)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("games.matches.turns.choose_move", lambda level, view, rng: view.legal[-1])
        advance(match, 40)
    assert now_at(match)._game.reshuffles >= len(Seed.objects.get(match=match).piles)
    match = play_out(match)
    (tmp_path / "record.json").write_bytes(in_english().get(f"/m/{match.code}/record.json").content)
    record = json.loads((tmp_path / "record.json").read_bytes())

    assert (record["version"], record["practice_from"], "seed" in record) == (1, 60, False)
    assert ["at" in made for made in record["moves"][59:61]] == [False, True]
    call_command("check_record", tmp_path / "record.json")
    assert json.loads(capsys.readouterr().out)["winner"] == match.seats.get(place=1).index
    opened = in_english().post("/replays/open/", {"record": as_file(record)})
    assert "This is practice, played on from move 61" in opened.text


def test_every_page_marks_it_and_none_claims_a_fair_deal(source):
    match = begun(source, user := person())
    client, table = in_english(user), match.get_absolute_url()
    pages = [client.get(table).text, client.get(f"{table}fair/").text]
    reviewed(match := play_out(match))
    pages += [client.get(table + page).text for page in ("", "replay/", "review/", "fair/")]

    for page in pages:
        assert re.search(r"<h1[^>]*>((?!</h1>).)*Practice", page, re.DOTALL)
        assert not re.search("deal fair|were fixed|seed-hash", page)
    listed = client.get("/replays/?mine=on").text
    assert "Practice" in listed
    assert not re.search(">(Win|Loss)<", listed)
    assert 'data-action="rematch"' not in pages[2]
    assert 'data-move="10"' in pages[3]


def test_it_counts_in_no_career_and_earns_no_badge(source):
    match = play_out(begun(source, user := person()))
    assert career_of(user).total.played == 0
    assert awards.after_match(snapshot=now_at(match), user=user) == []
    assert career_of(source.seats.first().user).total.played == 1


def test_its_review_judges_only_its_own_moves(source):
    match = play_out(begun(source, person(), moves=30))
    verdicts = [decision.verdict for decision in reviewed(match).decisions]
    assert set(verdicts[:30]) == {Verdict.NOT_JUDGED}
    assert Verdict.NOT_JUDGED not in verdicts[30:]


def test_practice_can_be_played_on_from_too(source):
    first = play_out(begun(source, person()))
    second = play_out(begun(first, person(), moves=12, seat=0))
    assert reveal(second).replay().history[:12] == reveal(first).replay().history[:12]


def test_an_unfinished_match_cannot_be_practised():
    match = dealt(player := person(), person())
    assert play_on(in_english(player), match, move=0, seat=1).status_code == 403
    endings.end_by_moderator(match_id=match.pk)
    assert play_on(in_english(player), match, move=0, seat=1).status_code == 302


def test_a_position_that_does_not_exist_or_is_over_makes_no_match_and_no_guest(source):
    last = source.move_count
    for move, seat in [(-1, 0), (last + 1, 0), (1, 3), (1, -1), ("x", 0), ("", ""), ("9" * 99, 0)]:
        assert play_on(in_english(), source, move, seat).status_code == 400
    assert "The game is over at this move" in play_on(in_english(), source, last).text
    assert (Match.objects.count(), User.objects.count()) == (1, 2)


def test_a_double_tap_makes_one_match(source):
    client = in_english(person())
    client.get(reverse("replay", args=[source.code]))
    form = {"move": 3, "seat": 0, "form_id": "1"}
    path = reverse("play_on", args=[source.code])
    assert client.post(path, form).url == client.post(path, form).url


def test_a_ban_and_the_limit_on_new_tables_hold(source):
    sanctioned(banned := person(), Action.BAN)
    assert play_on(in_english(banned), source).status_code == 403
    keen = person()
    for _ in range(tables.NEW_TABLES.count):
        tables.NEW_TABLES.hit(keen.pk)
    assert play_on(in_english(keen), source).status_code == 429
    assert Match.objects.count() == 1
