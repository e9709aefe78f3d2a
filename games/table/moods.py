"""How the pigs feel, from what every viewer can see."""

from functools import lru_cache

from games.rules import Card, Look, Pig, Play, Ruleset, View


def worried_seats(view: View) -> set[int]:
    """Return the seats that have a rival who needs only one more pig."""
    near = {seat for seat, row in enumerate(view.pigs) if _needs_one(row, view.ruleset)}
    if not near or view.winner is not None:
        return set()
    return {seat for seat in range(len(view.pigs)) if near != {seat}}


def sulky_pigs(view: View) -> list[tuple[int, int]]:
    """Return (seat, pig) for each pig that was washed in the last round and still looks clean."""
    return [
        (seat, index)
        for at in last_round(view)
        for seat, index in washed_by(view, at)
        if view.pigs[seat][index].look is Look.CLEAN
    ]


def last_round(view: View) -> range:
    """Return the indexes in the history of as many moves as there are seats, newest first."""
    return range(len(view.history))[::-1][: len(view.pigs)]


def washed_by(view: View, at: int) -> list[tuple[int, int]]:
    """Return (seat, pig) for each pig that lost its mud to this move of the history."""
    move = view.history[at].move
    if not isinstance(move, Play) or move.card not in (Card.WASH, Card.RAIN):
        return []
    if move.target:
        return [move.target]
    return [
        place
        for place, pig in _pigs_before(view, at).items()
        if pig.dirty and not view.ruleset.apply_untargeted(pig, move.card).dirty
    ]


def _pigs_before(view: View, at: int) -> dict[tuple[int, int], Pig]:
    """Replay the history, which does not record what a rain washed. Untouched pigs are left out."""
    rules, pigs = view.ruleset, dict[tuple[int, int], Pig]()
    for _seat, move in view.history[:at]:
        if not isinstance(move, Play):
            continue
        if place := move.target:
            pigs[place] = rules.apply_targeted(pigs.get(place) or Pig(), move.card)[0]
        else:
            pigs = {place: rules.apply_untargeted(pig, move.card) for place, pig in pigs.items()}
    return pigs


@lru_cache(maxsize=2048)
def _needs_one(row: tuple[Pig, ...], ruleset: Ruleset) -> bool:
    return 1 in ruleset.to_go(row).values()
