"""All that a table's page shows one viewer, as fragments. Each replaces the element with its id."""

from functools import lru_cache

from django.utils import translation
from django.utils.safestring import SafeString

from accounts.models import User
from games.matches.snapshots import Snapshot
from games.table import remarks
from games.table.frames import Fragment
from games.table.lineups import lineup_of
from games.table.parts import part
from games.table.rendering import table_for
from games.table.states import TableState
from khouki_site.common.releases import release


def fragments(state: TableState, user: User | None, language: str) -> tuple[Fragment, ...]:
    """Render all that this viewer may see. Their seat is looked up each time, as it can change."""
    lineup = lineup_of(state.snapshot, language)
    seat = lineup.seat_of_user.get(user.pk) if user else None
    hears_bots = lineup.has_bots and (user is None or user.bot_remarks)
    return (
        version_markers(user, 0 if seat is None else state.chat_version),
        _presence(state, language),
        _remark(state.snapshot, language) if hears_bots else part("remark", language),
        table_for(state.snapshot, seat, language),
    )


def version_markers(user: User | None, chat_version: int = 0) -> SafeString:
    """Render `data-stamp-*` attributes. When one changes, htmx refetches a part of the page."""
    account = account_marker(user)
    return SafeString(
        f'<i id="stamps" data-stamp-account="{account}" data-stamp-chat="{chat_version}"></i>'
    )


def account_marker(user: User | None) -> str:
    """Return the version marker for the viewer's account and the site's release.

    A new user id or release reloads the page. A new `access_version` refetches its per-user parts.
    """
    return f"{user.pk}@{release()}.{user.access_version}" if user else f"@{release()}"


@lru_cache(maxsize=32)
def _presence(state: TableState, language: str) -> SafeString:
    snapshot, (present, strangers) = state.snapshot, state.attendance
    seated = lineup_of(snapshot, language).seat_of_user
    expected = {} if snapshot.match.is_slow else seated
    absent = [snapshot.seats[index] for user, index in expected.items() if user not in present]
    away = " ".join(str(one.index) for seat in absent for one in snapshot.on_phone_with(seat))
    return part("presence", language, away=away, watching=len(present - seated.keys()) + strangers)


@lru_cache(maxsize=32)
def _remark(snapshot: Snapshot, language: str) -> SafeString:
    """Render a bot's latest remark, or during play an empty box, so the layout does not jump."""
    match = snapshot.match
    if match.first is None:
        return part("remark", language)
    with translation.override(language):
        remark = remarks.latest(snapshot.view(None), snapshot.seats, since=match.practice_from or 0)
        if remark is None:
            return part("remark", language, shown=match.is_playing)
        bot, said = remark
        return part("remark", language, shown=True, name=bot.name, face=bot.face, words=said)
