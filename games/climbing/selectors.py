from accounts.models import User
from games.climbing import earning
from games.climbing.badges import Badge
from games.climbing.careers import Career


def badges_of(player: User, career: Career) -> set[Badge]:
    """The player's stored badges, plus any that their totals have earned but are not yet stored."""
    given = set(player.awards.values_list("badge", flat=True))
    return {badge for badge in Badge if badge in given} | earning.by_career(career)
