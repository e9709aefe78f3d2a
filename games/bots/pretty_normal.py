"""How the normal bot scores moves in the "pretty" ruleset. As a benchmark, it must not change."""

from games.rules import Card, Exchange, Look, Move, Play, Row, View

_BUILDING = {Card.DOOR: 3.5, Card.BARN: 2, Card.ROD: 1}
_WORTH_KEEPING = {Card.MUD, Card.BEAUTY, Card.BIRD}


def worth(move: Move, view: View) -> float:
    if isinstance(move, Exchange):
        return 0.1 * sum(-1 if card in _WORTH_KEEPING else 1 for card in move.cards)
    if move.target is None:
        return _worth_of_the_bird(view) if move.card is Card.BIRD else _worth_of_rain(view)
    seat, index = move.target
    row, pig = view.pigs[seat], view.pigs[seat][index]
    if move.card is Card.LIGHTNING:
        if seat == view.seat:
            return -1
        return 1 + sum(pig) / 2 if pig.look is Look.DIRTY else 0.2
    if move.card in _BUILDING:
        goes_for_pretty = _count(row, Look.PRETTY) > _count(row, Look.DIRTY)
        return 0.05 if goes_for_pretty else _BUILDING[move.card] + sum(pig) / 2
    before, after = _progress(row), _progress(view.pigs_after(move)[seat])
    if seat == view.seat:
        return 100 if after == len(row) else 5 + sum(pig) / 10 if after > before else -1
    if after >= before:
        return -100 if after == len(row) else -1
    return 6 if before == len(row) - 1 else 3 + before / len(row)


def _worth_of_the_bird(view: View) -> float:
    plays = (move for move in view.legal if isinstance(move, Play) and move.card is not Card.BIRD)
    useful = {play.card for play in plays if worth(play, view) > 1}
    return 50 if sum(card in useful for card in view.hand) == 2 else -1


def _worth_of_rain(view: View) -> float:
    assert view.seat is not None
    rows = zip(view.pigs, view.pigs_after(Play(Card.RAIN)), strict=True)
    lost = [_progress(before) - _progress(after) for before, after in rows]
    own = lost.pop(view.seat)
    return 4 * (max(lost) - own) - 1


def _progress(row: Row) -> int:
    """Count the row's dirty or pretty pigs, whichever are more. Any door rules out pretty."""
    pretty = 0 if any(pig.door for pig in row) else _count(row, Look.PRETTY)
    return max(_count(row, Look.DIRTY), pretty)


def _count(row: Row, look: Look) -> int:
    return sum(pig.look is look for pig in row)
