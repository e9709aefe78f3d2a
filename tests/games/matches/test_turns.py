from functools import partial
from unittest.mock import patch

import pytest

from games.lobby import rematch
from games.matches import endings, leaving, snapshots, tables, turns
from games.matches.refusals import (
    AgainstTheRules,
    NotOver,
    NotPlaying,
    NotSeated,
    NotYourTurn,
    StaleMove,
    TableFull,
)
from games.matches.reveal import reveal
from games.models import MatchEvent, RatingEntry, StoredMove
from games.rules import Card, Exchange, Play, seed_hash
from tests.matches import (
    advance,
    dealt,
    idle_move,
    now_at,
    on_turn,
    people,
    person,
    play_out,
    quick,
    race,
    sensible_move,
    step,
    waiting,
)

pytestmark = pytest.mark.django_db(transaction=True)


def outcomes(results):
    return sorted(type(result).__name__ for result in results)


def test_a_bad_move_changes_nothing():
    first, second, stranger = people(3)
    match = dealt(first, second)
    fine, hand = idle_move(match), now_at(match).view(0).hand
    missing = next(card for card in Card if card not in hand)
    for user, number, move, refusal in [
        (stranger, 0, fine, NotSeated),
        (second, 0, fine, NotYourTurn),
        (first, 1, fine, StaleMove),
        (first, -1, fine, StaleMove),
        (first, 0, Exchange((missing,)), AgainstTheRules),
        (first, 0, Play(Card.MUD, 1, 0), AgainstTheRules),
        (first, 0, Play(Card.MUD, 0, -1), AgainstTheRules),
    ]:
        with pytest.raises(refusal):
            turns.make_move(match_id=match.pk, user=user, number=number, move=move)
    assert (now_at(match).match.version, StoredMove.objects.count()) == (match.version, 0)


def test_the_log_alone_gives_the_position_back():
    match = dealt(*people(3))
    advance(match, 70)
    remembered = now_at(match)
    snapshots.forget_all()
    assert now_at(match) is not remembered
    assert now_at(match)._game == remembered._game
    assert remembered._game.reshuffles > 0


def test_a_move_whose_transaction_fails_is_never_shown():
    match = dealt(*people(2))
    with (
        patch("games.matches.changes.groups.send_on_commit", side_effect=OSError),
        pytest.raises(OSError),  # noqa: PT011
    ):
        step(match)
    assert snapshots.cached(match.pk).view(None).history == ()
    assert not StoredMove.objects.exists()


def test_the_seed_stays_secret_until_the_end_and_then_fits_its_hash():
    match = dealt(person(), bots=1)
    with pytest.raises(NotOver):
        reveal(match)
    record = reveal(play_out(match))
    assert seed_hash(record.seed) == match.seed_hash
    assert all(move.at for move in record.moves)


def test_a_match_ends_without_places_at_the_move_limit():
    match = dealt(*people(2))
    with patch("games.rules.game.MOVE_LIMIT", 4):
        advance(match, 3)
        step(match, idle_move(match))
        ended = now_at(match)
    assert (ended.match.end_reason, [seat.place for seat in ended.seats]) == (
        "move_limit",
        [None] * 2,
    )


def test_a_match_that_is_over_stays_over():
    users = people(2)
    match = dealt(*users)
    move = idle_move(match)
    endings.end_by_moderator(match_id=match.pk)
    with pytest.raises(NotPlaying):
        turns.make_move(match_id=match.pk, user=users[0], number=0, move=move)
    with pytest.raises(NotPlaying):
        leaving.resign(match_id=match.pk, user=users[0])
    assert [seat.place for seat in now_at(match).seats] == [None, None]


def test_a_double_tap_moves_once():
    match = dealt(*people(2))
    for number in range(8):
        user, move = on_turn(match).user, idle_move(match)
        tap = partial(turns.make_move, match_id=match.pk, user=user, number=number, move=move)
        assert outcomes(race(tap, tap)) == ["NoneType", "StaleMove"]
    assert StoredMove.objects.count() == 8


def test_of_two_tabs_with_different_moves_one_wins():
    users = people(2)
    match = dealt(*users)
    hand = now_at(match).view(0).hand
    moves = [Exchange(hand[:1]), Exchange(hand)]
    tab = partial(turns.make_move, match_id=match.pk, user=users[0], number=0)
    results = race(*(partial(tab, move=move) for move in moves))
    assert outcomes(results) == ["NoneType", "StaleMove"]
    assert [turn.move for turn in now_at(match).view(None).history] == [moves[results.index(None)]]


def test_of_two_people_one_gets_the_last_seat():
    host, *rivals = people(3)
    match = waiting(host)
    results = race(*(partial(tables.join, match_id=match.pk, user=user) for user in rivals))
    assert outcomes(results) == ["NoneType", TableFull.__name__]
    assert now_at(match).seats[1].user == rivals[results.index(None)]


@pytest.mark.parametrize("order", [1, -1])
def test_a_resignation_racing_the_winning_move_ends_the_match_once(order):
    match = quick(*people(2))
    while not (snapshot := now_at(match))._game.after(move := sensible_move(snapshot)).over:
        step(match)
    user, number = on_turn(match).user, snapshot.match.move_count
    calls = [
        partial(turns.make_move, match_id=match.pk, user=user, number=number, move=move),
        partial(leaving.resign, match_id=match.pk, user=user),
    ]
    moved, resigned = race(*calls[::order])[::order]

    assert outcomes([moved, resigned]) == ["NoneType", "NotPlaying"]
    ended = now_at(match)
    assert (ended.match.end_reason, ended.seat_of(user).place) == (
        ("left", 2) if moved else ("won", 1)
    )
    assert MatchEvent.objects.filter(kind="ended").count() == RatingEntry.objects.count() == 1


def test_two_people_who_tap_rematch_at_once_get_the_same_table():
    users = people(2)
    match = play_out(dealt(*users))
    one, other = race(*(partial(rematch.rematch, match_id=match.pk, user=user) for user in users))
    assert one == other
    assert now_at(one).match.is_playing
