from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import accumulate, count, islice
from random import Random

from django.utils import translation

from accounts.models import User
from accounts.models.user import GIVEN_AVATARS
from accounts.names import name_key
from khouki_site.common.persian import local_digits

_NAMES = (
    *("سارا", "نیما", "پریسا", "کیان", "ژاله", "آرش", "گلناز", "بهرام", "یاسمن", "چیستا"),
    *("مهسا", "امیرعلی", "ترانه", "سهراب", "نازنین", "پویا", "شیرین", "کاوه", "هستی", "بردیا"),
    *("رها", "دانیال", "نیلوفر", "فرهاد", "آوا", "سینا", "لیلا", "مانی", "باران", "یاشار"),
    *("مامان‌بزرگ", "عمو حسن", "خاله سوسکه", "گل‌باز", "کدوقلقلی", "Dara", "Mina", "Roya"),
)


class Crowd:
    """Players of unequal skill, a few of whom play far more than the rest."""

    def __init__(self, users: Sequence[User], rng: Random) -> None:
        self.users, self._rng = users, rng
        self._keenness = list(accumulate((rank + 10) ** -0.5 for rank in range(len(users))))
        self._skill = {user.pk: rng.lognormvariate(0, 0.4) for user in users}

    def gather(self, how_many: int) -> list[User]:
        gathered: dict[int, User] = {}
        while len(gathered) < how_many:
            [user] = self._rng.choices(self.users, cum_weights=self._keenness)
            gathered[user.pk] = user
        return list(gathered.values())

    def winner_among(self, users: Sequence[User | None]) -> User | None:
        """Pick a random winner, weighted by skill. None stands for a bot."""
        skills = [self._skill[user.pk] if user else 1 for user in users]
        return self._rng.choices(users, skills)[0]


def create_players(
    how_many: int, rng: Random, *, joined_by: datetime, beside: Sequence[User]
) -> list[User]:
    taken = {user.name_key for user in beside}
    free_names = (name for name in _names(rng) if name_key(name) not in taken)
    users = []
    for name in islice(free_names, how_many):
        user = User(
            avatar=rng.choice(GIVEN_AVATARS),
            date_joined=joined_by - timedelta(days=30) * rng.random(),
        )
        user.set_name(name)
        user.set_unusable_password()
        users.append(user)
    return User.objects.bulk_create(users, batch_size=1000)


def _names(rng: Random) -> Iterator[str]:
    yield from rng.sample(_NAMES, len(_NAMES))
    for number in count(2):
        with translation.override("fa"):
            persian = local_digits(number)
        for name in rng.sample(_NAMES, len(_NAMES)):
            yield f"{name} {number if name.isascii() else persian}"
