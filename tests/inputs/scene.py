"""A small site on which every form can be reached, and the requests that may reach them."""

from dataclasses import dataclass
from itertools import product

from django.db.models import F
from django_otp.plugins.otp_totp.models import TOTPDevice

from accounts.models import BlockedWord, User
from accounts.services import create_guest
from games.chat.audiences import MATCHES_BEFORE_PUBLIC_TEXT
from games.friends import links
from games.friends.models import Privacy
from games.matches import leaving
from games.models import ChatMessage
from games.moderation.models import Action
from games.moderation.services import words
from games.rooms import places
from tests import rooms
from tests.finished import reviewed, with_a_missed_win
from tests.games.moderation.scenes import administrator, moderator, quarrel, sanctioned, traded
from tests.games.tournaments.evenings import opened
from tests.matches import dealt, person, waiting
from tests.routes import arguments_of, every_route, path_of


@dataclass
class Scene:
    users: list[User | None]
    arguments: dict[str, list]  # The values to try for a route's argument, by its name.

    @classmethod
    def build(cls):
        sara, nima, guest = administrator("sara"), person("nima"), create_guest()
        finished, mistake, _better = with_a_missed_win(sara, nima)
        reviewed(finished)
        for _ in range(MATCHES_BEFORE_PUBLIC_TEXT):  # So that her chat meets every filter.
            leaving.resign(match_id=dealt(sara, other := person()).pk, user=other)
        matches = [finished, dealt(sara, nima, public=True), waiting(sara, size=4)]
        tournament = opened(create_guest(name="Leila"), organiser=sara)
        case, pair, renamed = quarrel(nima), traded(), person()
        sanction = sanctioned(renamed, Action.RENAME, length=None)
        TOTPDevice.objects.create(user=(with_a_code := moderator()), confirmed=True)
        BlockedWord.objects.bulk_create(words.starter_list(), ignore_conflicts=True)
        room = rooms.named(sara, nima, kian := create_guest(name="Kian"))
        rooms.played(room, sara)
        rooms.go(room, kian)
        place = rooms.member(room, kian)
        places.ask(room_id=room.pk, user=create_guest(), member_id=place.pk)
        rows = (case, nima, sanction, finished, tournament, room)
        return cls(
            users=[None, guest, renamed, with_a_code, sara],
            arguments={
                "code": [*(match.code for match in matches), tournament.code, room.code],
                "reference": [room.reference],
                "member_id": [place.pk],
                "request_id": [place.requests.get().pk],
                "pk": sorted({row.pk for row in rows}),
                "name": ["nima"],
                "number": [mistake],
                "user_id": [nima.pk],
                "sanction_id": [sanction.pk],
                "entry_id": [tournament.entries.get().pk],
                "token": [links.path_of(Privacy.of(nima)).split("/")[-2]],
                "one": [pair.users[0].pk],
                "other": [pair.users[1].pk],
            },
        )

    def values_for(self, route):
        names = [name for name in arguments_of(route) if name in self.arguments]
        for values in product(*(self.arguments[name] for name in names)):
            yield dict(zip(names, values, strict=True))

    def paths(self):
        """Each route with the values of its arguments, and the path that they make."""
        for route in every_route(skip=()):
            for values in self.values_for(route):
                yield route, values, path_of(route, **values)
        # A report on a message has a form of its own.
        said = ChatMessage.objects.values("user", "pk", code=F("match__code")).get(room=None)
        yield "a message's report", {}, "/report/{user}/?match={code}&message={pk}".format(**said)
