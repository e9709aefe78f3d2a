"""The ruleset and clock that an invitation shows.

The form that accepts it sends them back, and is refused if they have changed in the meantime.
"""

from typing import NamedTuple, Self

from django.utils.translation import gettext_lazy as _

from games.models import Match, Room
from games.rules import CLASSIC
from khouki_site.common.refusals import Refused


class TermsChanged(Refused):
    reason = _("The game has just been changed. Have another look at the invitation.")


class Terms(NamedTuple):
    ruleset: str
    clock: int | None

    @classmethod
    def of(cls, place: Match | Room) -> Self:
        return cls(place.ruleset, place.clock)

    @property
    def key(self) -> str:
        return f"{self.ruleset}-{self.clock or 0}"

    def ensure_seen(self, key: str | None) -> None:
        if key is not None and key != self.key:
            raise TermsChanged


USUAL_TERMS = Terms(CLASSIC.name, None)
