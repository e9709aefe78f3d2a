"""The target of a moderation action (case, player, match and so on), and the actions that apply."""

import zlib
from dataclasses import dataclass
from typing import Self

from django.db.models import Q
from django_otp import user_has_device

from accounts.models import Sanction, User
from accounts.models.sanction import SanctionQuerySet
from accounts.names import name_key
from games.models import Match, RatingEntry, Room
from games.moderation.models import Action, Case
from games.moderation.services import pairs, traded_results
from games.moderation.services.pairs import Pair
from games.tournaments.models import Tournament

SANCTIONS = {
    Action.WARN: Sanction.Kind.WARNING,
    Action.MUTE: Sanction.Kind.MUTE,
    Action.RENAME: Sanction.Kind.RENAME,
    Action.BAN: Sanction.Kind.BAN,
}
WITH_A_LENGTH = {Action.MUTE, Action.BAN}
# Corrective actions, which undo harm rather than punish. They can accompany any sanction.
REPAIRS = {
    Action.HIDE,
    Action.HIDE_RECENT,
    Action.END_MATCH,
    Action.ANNUL,
    Action.ANNUL_PAIR,
    Action.RETITLE,
    Action.CALL_OFF,
    Action.RENAME_ROOM,
    Action.CLOSE_ROOM,
}


@dataclass(frozen=True)
class ReportSubject:
    player: User | None = None
    match: Match | None = None
    sanction: Sanction | None = None
    case: Case | None = None
    tournament: Tournament | None = None
    pair: Pair | None = None
    room: Room | None = None

    @classmethod
    def of(cls, obj: Case | Sanction | User | Match | Tournament | Room | Pair) -> Self:
        match obj:
            case Case():
                appealed = obj.sanction if obj.is_appeal else None
                pair = pairs.accused_in(obj)
                return cls(obj.subject, obj.match, appealed, obj, obj.tournament, pair, obj.room)
            case Sanction():
                return cls(player=obj.user, sanction=obj)
            case User():
                return cls(player=obj)
            case Match():
                return cls(match=obj)
            case Tournament():
                return cls(tournament=obj)
            case Room():
                return cls(room=obj)
            case Pair():
                return cls(pair=obj)

    def marker(self) -> str:
        """A checksum of the subject's names and sanctions, to detect an outdated form."""
        facts: list[object] = [self.tournament and self.tournament.name]
        facts += [self.room and self.room.name]
        if self.player:  # Query the name again, as it may have changed since the player was loaded.
            facts += User.objects.filter(pk=self.player.pk).values_list("username", "guest_name")
            facts += self.sanctions().values_list("pk", "lifted_at")
        return str(zlib.crc32(str(facts).encode()))

    def sanctions(self) -> SanctionQuerySet:
        """The player's sanctions, with those of the same person's earlier and later accounts."""
        if self.player is None:
            return Sanction.objects.none()
        earlier = self.player.predecessors.filter(same_person=True).values("earlier")
        later = self.player.successors.filter(same_person=True).values("later")
        whose = Q(user=self.player) | Q(user__in=earlier) | Q(user__in=later)
        return Sanction.objects.filter(whose).order_by("pk")

    def alike(self, action: Action) -> SanctionQuerySet:
        """The player's other active sanctions of the same kind: for a ban, their other bans."""
        running = self.sanctions().in_force()
        if action == Action.LIFT and self.sanction:
            family = Q(pk=self.sanction.pk) | Q(original=self.sanction)
            return running.filter(kind=self.sanction.kind).exclude(family)
        return running.filter(kind=SANCTIONS[action]) if action in SANCTIONS else running.none()

    @property
    def dropped_name(self) -> str:
        """The name that the case is about, if the player has changed it since the report."""
        if not (self.case and self.player and self.case.kind == Case.Kind.NAME):
            return ""
        name = self.case.subject_name.partition(" (")[0]  # Strip the "(guest)" suffix.
        was_chosen = self.case.matter.endswith(f":{name_key(name)}")
        return name if was_chosen and name_key(name) != name_key(self.player.own_name) else ""

    def actions(self) -> list[Action]:
        """The actions that apply to this target. rights.py decides who may take them."""
        if self.case and self.case.decided_at:
            return []
        if self.sanction:
            fitting = {
                Action.LIFT: self.sanction.is_in_force or self.case is not None,
                Action.UPHOLD: self.case is not None,
            }
        else:
            fitting = self._on_the_case() | self._on_the_player() | self._on_the_match()
            fitting |= self._on_the_tournament() | self._on_the_room() | self._on_the_pair()
        return [action for action in Action if fitting.get(action)]

    def _on_the_case(self) -> dict[Action, bool]:
        if self.case is None:
            return {}
        return {Action.DISMISS: True, Action.HIDE: self.case.kind == Case.Kind.MESSAGE}

    def _on_the_player(self) -> dict[Action, bool]:
        player = self.player
        if player is None or (player.is_deleted and self.case is None):
            return {}
        # A deleted player can be muted or banned, as new accounts in their browser inherit that.
        if player.is_deleted:
            return dict.fromkeys([*WITH_A_LENGTH, Action.HIDE_RECENT], True)
        renaming = Sanction.objects.in_force().filter(user=player, kind=Sanction.Kind.RENAME)
        fitting = dict.fromkeys([*SANCTIONS, Action.HIDE_RECENT], True)
        fitting[Action.RENAME] = bool(player.own_name or self.dropped_name) and not renaming
        if self.case is None:
            fitting |= {
                Action.APPOINT: player.is_registered and not player.is_staff,
                Action.RELIEVE: player.is_staff and not player.is_superuser,
                Action.FACTOR_OFF: player.is_staff and user_has_device(player),
            }
        return fitting

    def _on_the_match(self) -> dict[Action, bool]:
        if self.match is None:
            return {}
        entries = set(self.match.rating_entries.values_list("kind", flat=True))
        return {
            Action.END_MATCH: self.match.is_playing,
            Action.ANNUL: entries == {RatingEntry.Kind.RESULT},
        }

    def _on_the_tournament(self) -> dict[Action, bool]:
        if self.tournament is None:
            return {}
        may_go_on = not self.tournament.is_finished or self.tournament.may_get_a_round
        return {Action.RETITLE: True, Action.CALL_OFF: may_go_on}

    def _on_the_room(self) -> dict[Action, bool]:
        if self.room is None:
            return {}
        # When deciding a report, staff may rename the room only if it still has the reported name.
        is_reported = self.case is None or self.room.name == self.case.room_name != ""
        return {
            Action.RENAME_ROOM: is_reported,
            Action.CLOSE_ROOM: not self.room.closed_at,
            Action.REOPEN_ROOM: bool(self.room.closed_at) and self.case is None,
        }

    def _on_the_pair(self) -> dict[Action, bool]:
        if self.pair is None:
            return {}
        return {
            Action.ANNUL_PAIR: self.pair.standing().exists(),
            Action.CLEAR_PAIR: self.case is None and traded_results.looks_traded(self.pair),
        }
