"""Works out the badges earned by a player's totals or in one game, without any query."""

from collections.abc import Iterator, Sequence

from games.bots import Level
from games.climbing.badges import NEEDED, Badge
from games.climbing.careers import Career
from games.rules import Look, Pig, Pigs, View
from games.rules.legal import outcome

SAFE_PIG = Pig(dirty=True, barn=True, door=True, rod=True)


def by_career(career: Career) -> set[Badge]:
    big_tables = [one for size, one in career.by_size.items() if size >= NEEDED[Badge.BIG_TABLE]]
    earned = {
        Badge.FIRST_WIN: career.total.won,
        Badge.BEAT_NORMAL: career.by_bot[Level.NORMAL].won,
        Badge.BEAT_EXPERT: career.by_bot[Level.EXPERT].won,
        Badge.COMPANY: career.with_people.finished,
        Badge.BIG_TABLE: any(tally.won for tally in big_tables),
        Badge.REGULAR: career.total.finished >= NEEDED[Badge.REGULAR],
    }
    return {badge for badge, holds in earned.items() if holds}


def in_game(view: View, seat: int, moved_by: Sequence[str]) -> Iterator[Badge]:
    """Yield the badges that the seat earned, possibly repeated. Automatic moves earn none."""
    pigs = tuple((Pig(),) * len(row) for row in view.pigs)
    was_behind = False
    for (mover, move), by in zip(view.history, moved_by, strict=True):
        before, (pigs, _) = pigs, outcome(pigs, mover, move, view.ruleset)
        own, rivals = _clean(pigs, seat)
        was_behind |= own >= NEEDED[Badge.COMEBACK] and 1 in rivals
        if mover != seat or by:
            continue
        if pigs[seat].count(SAFE_PIG) > before[seat].count(SAFE_PIG):
            yield Badge.SAFE_PIG
        if sum(rivals) - sum(_clean(before, seat)[1]) >= NEEDED[Badge.DOWNPOUR]:
            yield Badge.DOWNPOUR
        if was_behind and view.ruleset.winner(pigs) == seat:
            yield Badge.COMEBACK


def _clean(pigs: Pigs, seat: int) -> tuple[int, list[int]]:
    """Return the seat's number of clean pigs, and a list of each rival's number."""
    counts = [sum(pig.look is Look.CLEAN for pig in row) for row in pigs]
    return counts.pop(seat), counts
