from random import SystemRandom

from accounts.models import User
from accounts.sanctions import ensure_may_play
from games.bots import Level, choose_move
from games.matches import endings, statements
from games.matches.changes import Change, changing
from games.matches.refusals import (
    AgainstTheRules,
    HasLeft,
    NotTheLessonsMove,
    NotYourTurn,
    StaleMove,
)
from games.models import Match
from games.rules import IllegalMove, Move, Turn, view


def make_move(*, match_id: int, user: User, number: int, move: Move) -> None:
    """Store and broadcast the user's move. Refuse it if `number` is not the current move count."""
    with changing(match_id) as change:
        seat = change.require_seat(user)
        change.ensure_playing()
        # `ensure_may_play` is slow, so skip it for the many players who have no sanction.
        if statements.has_any_sanction(change.cursor, user.pk):
            ensure_may_play(user)
        if seat.has_left:
            raise HasLeft
        if number != change.match.move_count:
            raise StaleMove
        if seat != change.holder_of(change.on_turn):
            raise NotYourTurn
        seat = change.on_turn
        if change.match.stage_number:
            _ensure_the_lesson_allows(change, move)
        if seat.timeouts_in_a_row or seat.hurried_moves:
            change.set_seat(seat, timeouts_in_a_row=0, hurried_moves=max(seat.hurried_moves - 1, 0))
        add_move(change, move)


def _ensure_the_lesson_allows(change: Change, move: Move) -> None:
    allowed = change.match.lesson_moves(view(change.game, change.game.turn))
    if allowed is not None and move not in allowed:
        raise NotTheLessonsMove


def add_bot_move(change: Change, *, by: str = "") -> None:
    """Make a bot's move. A bot that stands in for a person plays at the normal level."""
    seat = change.on_turn
    level = Level(seat.bot or Level.NORMAL)
    seen = view(change.game, seat.index)
    scripted = change.match.lesson_moves(seen)
    add_move(change, scripted[0] if scripted else choose_move(level, seen, SystemRandom()), by=by)


def add_move(change: Change, move: Move, *, by: str = "") -> None:
    seat = change.on_turn
    try:
        change.game = change.game.after(move)
    except IllegalMove as error:
        raise AgainstTheRules(error) from None
    change.moved_by += (by,)
    change.set(move_count=len(change.moved_by), turn_started_at=change.now)
    if change.game.turn == seat.index:
        change.set(extra_moves=change.match.extra_moves + 1)
    number, turn = change.match.move_count, Turn(seat.index, move)
    statements.insert_move(change.cursor, change.match.pk, number, turn, by=by, at=change.now)
    # If every player has left, bots finished the game for them, so nobody is credited with a win.
    if change.game.over and all(one.has_left for one in change.seats):
        endings.end(change, Match.EndReason.ABANDONED)
    elif change.game.winner is not None:
        endings.end(change, Match.EndReason.WON, winner=change.seats[change.game.winner])
    elif change.game.over:
        endings.end(change, Match.EndReason.MOVE_LIMIT)
