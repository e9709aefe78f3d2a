from itertools import count
from random import Random

import pytest

from games.matches import endings, practice, snapshots, tables
from games.matches.creation import creating
from games.matches.refusals import AgainstTheRules, NotYourTurn, WrongSize
from games.matches.reveal import reveal
from games.matches.turns import make_move
from games.models import Match, Origin
from games.rules import PRETTY, Card, Exchange, FairShuffle, Play, in_order
from games.rules.reader import record_from_json
from tests.matches import dealt, idle_move, now_at, people, person, play_out, run_out, step

pytestmark = pytest.mark.django_db
BIRD = Play(Card.BIRD)


def holding(*cards, users, **table):
    """A pretty match whose first player holds these three cards."""
    decks = (FairShuffle(Random(seed).randbytes(32))(PRETTY.deck, 0) for seed in count())
    seed = next(seed for seed, deck in enumerate(decks) if in_order(deck[:3]) == in_order(cards))
    return dealt(*users, seed=seed, ruleset=PRETTY, **table)


def user_id_on_turn():
    return Match.objects.get().user_id_on_turn


def test_a_pretty_match_is_played_out_and_its_record_reads_back():
    match = play_out(tables.play_bot(user=person(), size=4, ruleset=PRETTY))
    record = record_from_json(reveal(match).to_json())
    assert (record.ruleset, len(record.deck)) == (PRETTY, 89)
    assert record.ended.places[record.replay().winner] == 1


def test_the_pretty_game_seats_at_most_four():
    with pytest.raises(WrongSize):
        tables.open_table(host=person(), size=5, public=False, clock=None, ruleset=PRETTY)
    assert not Match.objects.exists()


def test_a_rematch_keeps_the_ruleset():
    previous = tables.play_on_one_phone(user=person(), names=["Sara", "Nilu"], ruleset=PRETTY)
    with creating(origin=Origin.REMATCH, size=2, previous=previous) as change:
        assert change.match.rules == PRETTY


def test_a_bird_keeps_the_turn_in_the_match_and_in_the_lists():
    sara, nima = users = people(2)
    match = holding(Card.BIRD, Card.MUD, Card.BEAUTY, users=users)
    step(match, BIRD)
    snapshots.forget_all()
    assert user_id_on_turn() == sara.pk
    with pytest.raises(NotYourTurn):
        make_move(match_id=match.pk, user=nima, number=1, move=BIRD)
    with pytest.raises(AgainstTheRules, match=r"one card at a time|یکی"):
        step(match, Exchange((Card.MUD, Card.BEAUTY)))

    step(match, Play(Card.MUD, 0, 0))
    assert user_id_on_turn() == sara.pk
    step(match, Play(Card.BEAUTY, 0, 1))
    assert user_id_on_turn() == nima.pk
    step(match, idle_move(match))
    assert user_id_on_turn() == sara.pk


def test_practice_goes_on_from_the_middle_of_a_bird():
    sara, _ = users = people(2)
    match = holding(Card.BIRD, Card.MUD, Card.BEAUTY, users=users)
    step(match, BIRD)
    endings.end_by_moderator(match_id=match.pk)
    start = practice.Start.at(now_at(match).match, moves=1, seat=0)

    again = Match.objects.get(pk=practice.play_on(user=sara, start=start).pk)

    snapshots.forget_all()
    assert (again.user_id_on_turn, now_at(again).view(0).hand) == (sara.pk, (Card.MUD, Card.BEAUTY))


def test_a_clock_that_runs_out_during_a_bird_plays_one_card_and_starts_again():
    match = holding(Card.BIRD, Card.MUD, Card.BEAUTY, users=people(2), clock=30)
    step(match, BIRD)
    before = now_at(match).match.deadline

    run_out(match)

    table = now_at(match)
    assert (table.moved_by, table.view(0).turn, len(table.view(0).hand)) == (("", "clock"), 0, 1)
    assert table.match.deadline > before
    assert (table.match.deadline - table.match.turn_started_at).total_seconds() == 30
    step(match)
    assert (now_at(match).view(0).turn, now_at(match).seats[0].timeouts_in_a_row) == (1, 0)


def test_a_win_on_another_seats_move_goes_to_the_owner_of_the_pigs():
    match = holding(Card.BEAUTY, Card.BEAUTY, Card.BEAUTY, users=people(2))
    step(match, Play(Card.BEAUTY, 1, 0))
    for pig in (1, 2):
        step(match, idle_move(match))
        step(match, Play(Card.BEAUTY, 1, pig))

    table = now_at(match)
    assert table.match.end_reason == Match.EndReason.WON
    assert [seat.place for seat in table.seats] == [2, 1]
