from accounts.models import User
from games.climbing import earning
from games.climbing.badges import Badge
from games.climbing.careers import Career


def badges_of(player: User, career: Career) -> set[Badge]:
    """Those that were given, and those that the career has earned with no result seen since."""
    given = set(player.awards.values_list("badge", flat=True))
    return {badge for badge in Badge if badge in given} | earning.by_career(career)
