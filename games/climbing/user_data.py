from typing import Any

from accounts.models import User
from accounts.user_data import AbsoluteUrl, UserData
from games.climbing import careers, selectors
from games.climbing.models import Award


class AwardData(UserData):
    models = (Award,)

    def download(self, user: User, absolute_url: AbsoluteUrl) -> dict[str, Any]:
        given = dict(user.awards.values_list("badge", "earned_at"))
        badges = sorted(selectors.badges_of(user, careers.career_of(user)))
        return {"badges": [{"badge": one.value, "given_at": given.get(one)} for one in badges]}

    def delete(self, user: User) -> None:
        user.awards.all().delete()

    def carry_over(self, guest: User, user: User) -> None:
        guest.awards.filter(badge__in=user.awards.values("badge")).delete()
        guest.awards.update(user=user)
