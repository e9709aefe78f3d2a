from typing import Any

from django.db.models import F

from accounts.models import User
from accounts.user_data import AbsoluteUrl, UserData
from games.models import Rating, RatingChange, WeeklyScore


class RatingData(UserData):
    """Ratings are kept after deletion, as the rating ledger needs them. Leaderboards hide them."""

    models = (Rating, RatingChange, WeeklyScore)

    def download(self, user: User, absolute_url: AbsoluteUrl) -> dict[str, Any]:
        ratings = user.ratings.values("pool", "points", "mu", "sigma", "matches", "wins")
        changes = user.rating_changes.order_by("pk").values(
            "gain", "points", code=F("entry__match__code"), kind=F("entry__kind"), at=F("entry__at")
        )
        return {"ratings": list(ratings), "rating_changes": list(changes)}
