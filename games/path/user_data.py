from typing import Any

from accounts.models import User
from accounts.user_data import AbsoluteUrl, UserData
from games.path import services
from games.path.models import BestTry

FIELDS = ("stage", "stars", "earned_at")


class PathData(UserData):
    models = (BestTry,)
    keeps_guests = ("best_tries",)

    def download(self, user: User, absolute_url: AbsoluteUrl) -> dict[str, Any]:
        return {"path": list(user.best_tries.order_by("stage").values(*FIELDS))}

    def delete(self, user: User) -> None:
        user.best_tries.all().delete()

    def carry_over(self, guest: User, user: User) -> None:
        for stage, stars, earned_at in guest.best_tries.values_list(*FIELDS):
            services.keep_if_best(user.pk, stage=stage, stars=stars, earned_at=earned_at)
        self.delete(guest)
