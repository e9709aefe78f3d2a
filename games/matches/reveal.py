"""The only access to all hands, the deck and the seed. It is refused until the match is over."""

from dataclasses import replace

from games.matches import snapshots
from games.matches.refusals import NotOver
from games.models import Match, Seat, StoredMove
from games.rules import DECK, FairShuffle, move_from_json
from games.rules.record import Ending, Player, Record, record_moves


def reveal(match: Match) -> Record:
    """The whole match as a record. Raises NotOver."""
    if not match.is_finished:
        raise NotOver
    deal = snapshots.deal_of(match)
    assert isinstance(deal.shuffle, FairShuffle)
    assert match.first is not None
    seats = Seat.objects.filter(match_id=match.pk).select_related("user")
    log = StoredMove.objects.filter(match_id=match.pk)
    moves = record_moves(deal, (move_from_json(stored.move) for stored in log))
    return Record(
        players=tuple(Player(seat.name, seat.bot or None) for seat in seats),
        first=match.first,
        seed=deal.shuffle.seed,
        deck=deal.shuffle(DECK, 0),
        moves=tuple(
            replace(made, at=stored.at.isoformat(timespec="milliseconds"), by=stored.by or None)
            for made, stored in zip(moves, log, strict=True)
        ),
        ended=Ending(match.end_reason, tuple(seat.place for seat in seats if seat.place) or None),
    )
