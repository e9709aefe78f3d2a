"""Writes the audit log, in the action's own transaction so that both commit or neither does."""

from django.conf import settings
from django.utils import translation

from accounts.models import Sanction, User
from games.models import Match
from games.moderation.models import Action, AuditEntry, Case
from games.moderation.services.pairs import Pair
from games.tournaments.models import Tournament
from khouki_site.common.persian import fold


def record(
    action: Action,
    *,
    actor: User | None,
    player: User | None = None,
    reason: str = "",
    case: Case | None = None,
    sanction: Sanction | None = None,
    match: Match | None = None,
    tournament: Tournament | None = None,
    pair: Pair | None = None,
) -> None:
    actor_name = name_of(actor)
    player_name = case.subject_name if case else name_of(player)
    if pair:
        player_name = " / ".join(map(name_of, pair.users))
    elif match and not player_name:
        player_name = " / ".join(name_of(seat.user) for seat in match.seats.all() if seat.user)
    tournament_name = tournament.name if tournament else ""
    words = [actor_name, player_name, name_of(player), reason, match.code if match else ""]
    words.append(tournament_name)
    for language, _ in settings.LANGUAGES:
        with translation.override(language):
            words.append(str(action.label))
    AuditEntry.objects.create(
        action=action,
        actor=actor,
        actor_name=actor_name,
        player=player,
        player_name=player_name,
        reason=reason,
        case=case,
        sanction=sanction,
        match=match,
        tournament_name=tournament_name,
        search_key=" ".join(map(fold, words)),
    )


def name_of(user: User | None) -> str:
    """The name to store: in the site's default language, not the current request's."""
    with translation.override(settings.LANGUAGE_CODE):
        return user.name if user else ""
