"""Creates four weeks of new and returning guests, to fill the administrators' graphs."""

from datetime import date, timedelta
from random import Random

from django.utils import timezone

from accounts.models import User
from accounts.services import create_guest
from games.demo.drafts import Draft, Drafter
from games.demo.players import Crowd
from games.demo.storing import store
from games.figures import counting, periods
from games.figures.models import Searches

# Quick match searches by outcome: (the most in a day, the usual wait in seconds).
SEARCHES = {"at_once": (20, 5), "soon": (10, 25), "late": (3, 80), "nobody": (8, 0)}


def come_and_go() -> None:
    rng = Random(0)
    drafter = Drafter(Crowd([], rng), rng, games_a_size=3)
    arrivals: list[list[User]] = []
    drafts: list[Draft] = []
    for ago in range(periods.DAYS, 0, -1):
        noon = timezone.localtime().replace(hour=12) - timedelta(days=ago)
        back = [
            guest
            for days, guests in enumerate(reversed(arrivals), start=1)
            for guest in guests
            if rng.random() < 0.5 / days**0.5
        ]
        arrivals.append([create_guest() for _ in range(rng.randint(2, 6))])
        drafter.crowd = Crowd([*arrivals[-1], *back], rng)
        drafts += [drafter.draft(ended_at=noon) for _ in range(1 + len(drafter.crowd.users) // 2)]
        _make_up_searches(noon.date(), rng)
    for draft in drafts:
        draft.match.rated = False
    store(drafts)
    counting.catch_up()


def _make_up_searches(day: date, rng: Random) -> None:
    for outcome, (most, wait) in SEARCHES.items():
        count = rng.randint(most // 3, most)
        Searches.objects.create(date=day, outcome=outcome, count=count, seconds=count * wait)
