"""Facts about a position, derived from one player's view, that are used to explain moves."""

from games.bots.reasons.reason import Kind, Reason
from games.bots.sight import unseen_cards
from games.rules import Card, Move, Pig, Play, View


class Facts:
    def __init__(self, view: View) -> None:
        assert view.seat is not None
        self.view, self.seat, self.hand = view, view.seat, view.hand
        self.unseen = unseen_cards(view)
        seats = len(view.pigs)
        self.rivals = [(self.seat + step) % seats for step in range(1, seats)]
        self.threats = [rival for rival in self.rivals if self.to_go(rival) == 1]

    def reason(self, kind: Kind, **facts: int) -> Reason:
        return Reason(kind, self.seat, **facts)

    def clean(self, seat: int) -> int:
        return sum(not pig.dirty for pig in self.view.pigs[seat])

    def to_go(self, seat: int, *, after: Move | None = None) -> int:
        """Return the fewest cards that the seat needs to win, now or after the given move."""
        pigs = self.view.pigs_after(after) if after else self.view.pigs
        return min(self.view.ruleset.to_go(pigs[seat]).values())

    def exposed(self, *seats: int) -> int:
        """How many of these seats' pigs rain would wash."""
        return sum(self.view.pigs[seat].count(Pig(dirty=True)) for seat in seats)

    @property
    def empty_barns(self) -> int:
        """Count the player's clean pigs that have a barn. Once muddy, these are safe from rain."""
        return sum(pig.barn and not pig.dirty for pig in self.view.pigs[self.seat])

    @property
    def playable(self) -> set[Card]:
        return {move.card for move in self.view.legal if isinstance(move, Play)}

    def target(self, play: Play) -> tuple[int, Pig]:
        assert play.target is not None
        owner, index = play.target
        return owner, self.view.pigs[owner][index]

    def stopped_by(self, move: Move | None) -> list[int]:
        """Return the opponents who are one card from winning before this move but not after it."""
        return [seat for seat in self.threats if self.to_go(seat, after=move) > 1]

    def played_no_mud(self, seat: int) -> bool:
        """Whether the seat's latest move used no mud card. False if the seat has not moved yet."""
        recent = self.view.history[-len(self.view.pigs) :]
        return any(turn.seat == seat and Card.MUD not in turn.move.cards for turn in recent)


def play_of(card: Card, move: Move | None) -> Play | None:
    return move if isinstance(move, Play) and move.card is card else None
