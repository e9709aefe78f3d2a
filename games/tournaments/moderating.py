"""Moderators' actions on a tournament. The moderation panel checks permissions before calling."""

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from games.tournaments import rounds
from games.tournaments.changes import changing
from khouki_site.common.persian import fold


def rename(*, tournament_id: int, name: str) -> None:
    """Rename a tournament. An empty name is replaced by a default in the site's language."""
    with translation.override(settings.LANGUAGE_CODE):
        name = name or _("Khouki tournament")
    with changing(tournament_id) as tournament:
        tournament.name, tournament.search_key = name, fold(name)


def end(*, tournament_id: int) -> None:
    """End a tournament for good, so that its organiser cannot add another round."""
    with changing(tournament_id) as tournament:
        tournament.ended_by_moderator = True
        if not tournament.is_finished:
            rounds.finish(tournament)
