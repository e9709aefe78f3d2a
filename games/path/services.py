from collections.abc import Sequence
from datetime import datetime
from random import SystemRandom
from typing import Any

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.services import lock_acting_user
from games.matches import endings, practice, seating
from games.matches.changes import changing
from games.models import Match, Origin, Seat
from games.path.models import BestTry
from games.path.progress import Progress
from games.path.selectors import games_of_the_try
from games.stages import PLAYER, Lesson, Stage
from khouki_site.common.limits import RateLimit
from khouki_site.common.refusals import NotAllowed

TRIES = RateLimit("stage-tries", 240, 3600)  # Generous, as a stage can be over in seconds.


class NotOpenYet(NotAllowed):
    reason = _("This stage opens when you have won the one before it.")


def begin(*, user: User, stage: Stage, giving_up: str = "") -> Match:
    """Start a match at the stage, or resume the user's unfinished one unless `giving_up` names it.

    A player may have only one unfinished stage match, so starting one abandons any other.
    """
    TRIES.hit(user.pk)
    ensure_open(stage, user)
    rivals = (practice.Bot(rival.level, rival.character) for rival in stage.rivals)
    start = practice.Start.after(stage.opening(SystemRandom()), bots=(None, *rivals))
    with transaction.atomic():
        lock_acting_user(user)
        seating.ensure_may_sit(user, public=False)
        unfinished = Match.objects.being_played_by(user).exclude(stage_number=None)
        if begun := unfinished.filter(stage_number=stage.number).exclude(code=giving_up).first():
            return begun
        for match_id in unfinished.ids_in_lock_order():
            with changing(match_id) as change:
                if change.match.is_playing:
                    endings.end(change, Match.EndReason.ABANDONED)
        origin = Origin.LESSON if isinstance(stage, Lesson) else Origin.CHALLENGE
        return practice.create(user=user, start=start, origin=origin, stage_number=stage.number)


def ensure_open(stage: Stage, user: User | None) -> None:
    if not Progress.of(user).is_open(stage):
        raise NotOpenYet


def award_stars(*, match: Match, seats: Sequence[Seat], **signal: Any) -> None:
    """On `match_ended`, work out a stage's stars from its stored moves."""
    if match.stage and (user_id := seats[PLAYER].user_id) and match.ended_at:
        stars = match.stage.stars(games_of_the_try(match))
        keep_if_best(user_id, stage=match.stage.number, stars=stars, earned_at=match.ended_at)


def keep_if_best(user_id: int, *, stage: int, stars: int, earned_at: datetime) -> None:
    if stars:
        earned = {"stars": stars, "earned_at": earned_at}
        best, _created = BestTry.objects.get_or_create(earned, user_id=user_id, stage=stage)
        BestTry.objects.filter(pk=best.pk, stars__lt=stars).update(**earned)
