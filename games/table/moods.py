"""How the pigs feel, from what every viewer can see."""

from functools import lru_cache

from games.rules import Card, Pig, Play, Ruleset, View

Place = tuple[int, int]  # A seat, and the index of one of its pigs.

# A barn or a beauty card covers a pig, and keeps the rain off it.
_COVERS_ADDED = {Card.BARN: 1, Card.BEAUTY: 1, Card.LIGHTNING: -1, Card.DASH: -1}


def worried_seats(view: View) -> set[int]:
    """Return the seats that have a rival who needs only one more pig."""
    near = {seat for seat, row in enumerate(view.pigs) if _needs_one(row, view.ruleset)}
    if not near or view.winner is not None:
        return set()
    return {seat for seat in range(len(view.pigs)) if near != {seat}}


def sulky_pigs(view: View) -> list[tuple[int, ...]]:
    """Return, for each seat, its pigs that were washed in the last round and still look clean."""
    found: list[tuple[int, ...]] = [()] * len(view.pigs)
    for at in last_round(view):
        for seat, index in washed_by(view, at):
            if not (pig := view.pigs[seat][index]).dirty and not pig.pretty:
                found[seat] += (index,)
    return found


def last_round(view: View) -> range:
    """Return the indexes in the history of as many moves as there are seats, newest first."""
    return range(len(view.history))[::-1][: len(view.pigs)]


def washed_by(view: View, at: int) -> list[Place]:
    """Return each pig that lost its mud to this move of the history."""
    move = view.history[at].move
    if not isinstance(move, Play) or move.card not in (Card.WASH, Card.RAIN):
        return []
    return [move.target] if move.target else _rained_on(view, at)


def _rained_on(view: View, at: int) -> list[Place]:
    """The history does not say what a rain washed, so go back from now, seldom past another."""
    covers = {
        (seat, index): pig.barn + pig.pretty
        for seat, row in enumerate(view.pigs)
        for index, pig in enumerate(row)
    }
    washed, unknown = [], set[Place]()
    for number in reversed(range(len(view.history))):
        if number < at and not unknown:
            break
        match view.history[number].move:
            case Play(Card.RAIN) if number == at:
                unknown = {place for place in covers if not covers[place]}
            case Play(Card.RAIN):
                unknown = {place for place in unknown if covers[place]}
            case Play(Card.MUD | Card.WASH as card, target=place) if place and place in unknown:
                unknown.remove(place)
                washed += [place] * (card is Card.MUD)
            case Play(card, target=place) if place:
                covers[place] -= _COVERS_ADDED.get(card, 0)
    return sorted(washed)


@lru_cache(maxsize=2048)
def _needs_one(row: tuple[Pig, ...], ruleset: Ruleset) -> bool:
    return 1 in ruleset.to_go(row).values()
