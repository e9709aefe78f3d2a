"""Writes the audit log, in the action's own transaction so that both commit or neither does."""

from datetime import datetime

from django.conf import settings
from django.utils import timezone, translation

from accounts.models import Sanction, User
from games.models import Match, Room
from games.moderation.models import Action, AuditEntry, Case
from games.moderation.services.pairs import Pair
from games.tournaments.models import Tournament
from khouki_site.common.persian import fold

BETWEEN_NAMES = " / "


def record(
    action: Action,
    *,
    actor: User | None,
    at: datetime | None = None,
    player: User | None = None,
    reason: str = "",
    case: Case | None = None,
    sanction: Sanction | None = None,
    match: Match | None = None,
    tournament: Tournament | None = None,
    room: Room | None = None,
    pair: Pair | None = None,
) -> None:
    # Store whoever named the room as `player`, so that deleting their account erases the room's
    # name from the log.
    room_name = case.room_name if case else ""
    if room and room.named_by and not case:
        player, room_name = room.named_by, room.name
    is_deleted = player is not None and player.is_deleted
    player_name = case.subject_name if case and not is_deleted else name_of(player)
    if pair:
        player_name = BETWEEN_NAMES.join(map(name_of, pair.users))
    elif match and not player_name:
        player_name = names_at(match)
    entry = AuditEntry(
        at=at or timezone.now(),
        action=action,
        actor=actor,
        actor_name=name_of(actor),
        player=player,
        player_name=player_name,
        reason=reason,
        case=case,
        sanction=sanction,
        match=match,
        tournament_name=tournament.name if tournament else "",
        room=room,
        room_name=room_name,
    )
    entry.search_key = search_key_of(entry)
    entry.save()


def search_key_of(entry: AuditEntry) -> str:
    words = [entry.actor_name, entry.player_name, name_of(entry.player), entry.reason]
    words += [entry.match.code if entry.match else "", entry.tournament_name, entry.room_name]
    for language, _ in settings.LANGUAGES:
        with translation.override(language):
            words.append(str(Action(entry.action).label))
    return " ".join(map(fold, words))


def names_at(match: Match) -> str:
    return BETWEEN_NAMES.join(name_of(seat.user) for seat in match.seats.all() if seat.user)


def name_of(user: User | None) -> str:
    """The name to store: in the site's default language, not the current request's."""
    with translation.override(settings.LANGUAGE_CODE):
        return user.name if user else ""
