"""What the site keeps about a person. The times are the ones that housekeeping uses."""

from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.utils.translation import gettext as _

from accounts.models.succession import REMEMBERED_FOR
from accounts.user_data import IDLE_GUESTS_KEPT
from games.friends.friendships import REQUEST_LASTS
from games.friends.user_data import INVITATIONS_KEPT
from games.inbox.services import KEPT as LINES_KEPT
from games.lobby.quick_match.queue import KEPT_FOR as TICKETS_KEPT
from khouki_site.common.dates import show_wait
from khouki_site.common.persian import local_digits


@dataclass(frozen=True, slots=True)
class Kept:
    what: str
    how_long: str
    # The classes of the USER_DATA setting that it tells of. A test fails for one that is left out.
    covers: tuple[str, ...] = ()


def what_is_kept() -> list[Kept]:
    return [*_about_playing(), *_about_company(), *_for_safety()]


def _about_playing() -> list[Kept]:
    return [
        Kept(
            _(
                "Your name, picture and settings, when you joined and last signed in, and your "
                "password in a form that nobody can read"
            ),
            _("Until you delete your account. A guest who does nothing is deleted after %(time)s.")
            % _time(IDLE_GUESTS_KEPT),
            ("AccountData",),
        ),
        Kept(
            _(
                "Your matches with every move, their reviews, your rating, and the tournaments "
                "that you played in or organised"
            ),
            _(
                "For good, since others played too. Deleting your account takes your name off "
                "them, and the names that you typed for people sharing your phone."
            ),
            ("MatchData", "RatingData", "TournamentData"),
        ),
        Kept(
            _("Your badges, and your answers to puzzles"),
            _("Until you delete your account."),
            ("AwardData", "PuzzleData"),
        ),
        Kept(
            _("That you are online, or looking for a quick match"),
            _("Until about %(time)s after you leave.") % _time(TICKETS_KEPT),
            ("SearchData",),
        ),
    ]


def _about_company() -> list[Kept]:
    kept = [
        Kept(
            _("Your chat messages"),
            _("For %(time)s.") % _time(timedelta(days=settings.CHAT_DAYS)),
            ("ChatData",),
        ),
        Kept(
            _("Your friends, and the players that you have blocked"),
            _("Until you remove them, or delete your account."),
            ("FriendData",),
        ),
        Kept(
            _("Friend requests and invitations"),
            _("A request for %(request)s, and an invitation for %(invitation)s after it runs out.")
            % {"request": show_wait(REQUEST_LASTS), "invitation": show_wait(INVITATIONS_KEPT)},
        ),
        Kept(
            _("The news in your inbox"),
            _("Usually for %(time)s.") % _time(LINES_KEPT),
            ("InboxData",),
        ),
    ]
    push = Kept(
        _(
            "If you turn notifications on: where to send them, and your time zone. They travel "
            "encrypted, through the company that made your browser"
        ),
        _("Until you turn them off, sign out, or delete your account."),
        ("PushData",),
    )
    return [*kept, push] if settings.PUSH_SERVICES else kept


def _for_safety() -> list[Kept]:
    return [
        Kept(
            _(
                "Reports, sanctions and moderators' notes, with a copy of the names and messages "
                "that they are about"
            ),
            _(
                "For good, even after an account is deleted. "
                "A note that is on no case goes with it."
            ),
            ("ModerationData",),
        ),
        Kept(
            _("Which players used the same browser, so that a new name is no way round a block"),
            _("For %(time)s.") % _time(REMEMBERED_FOR),
        ),
        Kept(
            _("Your internet address (IP), to slow down floods and the guessing of passwords"),
            _(
                "A count for it lasts a day at most, and is not saved with your account. The web "
                "server's log may keep the address longer: ask whoever runs the site."
            ),
        ),
        Kept(_("Backups of the site, which may still hold what was deleted"), _backups_kept()),
    ]


def _backups_kept() -> str:
    if not settings.BACKUP_DAYS:
        return _("Whoever runs the site decides.")
    days = {"days": local_digits(settings.BACKUP_DAYS)}
    return _("Days of backups kept: %(days)s. Whoever runs the site may keep other copies.") % days


def _time(length: timedelta) -> dict[str, str]:
    return {"time": show_wait(length)}
