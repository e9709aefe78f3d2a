from random import Random

from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games.bots import Level, choose_move
from games.matches.refusals import HasLeft, NotPlaying, NotYourTurn
from games.matches.snapshots import Snapshot
from games.rules import Move
from khouki_site.common.limits import RateLimit
from khouki_site.common.refusals import NotAllowed

HINTS = RateLimit("hints", 60, 60)


class NoHintsAmongPeople(NotAllowed):
    reason = _("Hints are only for matches against bots.")


def hint(*, snapshot: Snapshot, user: User) -> Move:
    """The move that the expert bot would make, given only what this player can see."""
    seat = snapshot.require_seat(user)
    if not (snapshot.match.policy.hints and snapshot.is_solo) or snapshot.has_companions:
        raise NoHintsAmongPeople
    if not snapshot.match.is_playing:
        raise NotPlaying
    if seat.has_left:
        raise HasLeft
    view = snapshot.view(seat.index)
    if view.turn != seat.index:
        raise NotYourTurn
    HINTS.hit(user.pk)
    # Seed by the move number, so that asking twice in one position gives the same hint.
    return choose_move(Level.EXPERT, view, Random(len(view.history)))
