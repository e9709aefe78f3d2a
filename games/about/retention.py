"""The privacy page's list of stored personal data. Durations are those that housekeeping uses."""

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
from games.rooms.user_data import UNUSED_ROOMS_KEPT
from khouki_site.common.dates import show_wait

RECORDS_KEPT = timedelta(days=180)  # How long moderation records are kept.


@dataclass(frozen=True, slots=True)
class Kept:
    what: str
    how_long: str
    # The settings.USER_DATA classes that this entry describes. A test fails if a class has none.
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
            _(
                "Until you delete your account. Then only a number stays, with when you joined "
                "and left. A guest who does nothing is deleted after %(time)s."
            )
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
                "them, and the names that you typed for people sharing your phone. "
                "A tournament keeps its title."
            ),
            ("MatchData", "PickData", "RatingData", "TournamentData"),
        ),
        Kept(
            _("Your badges, your stars on the farm path, and your answers to puzzles"),
            _("Until you delete your account."),
            ("AwardData", "PathData", "PuzzleData"),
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
            _("Your rooms: who is in them, their names and their scores"),
            _(
                "Until nobody has used the room for %(time)s. Its matches stay. Deleting your "
                "account takes your name off its scores, and erases the names that you typed there."
            )
            % _time(UNUSED_ROOMS_KEPT),
            ("RoomData",),
        ),
        Kept(
            _("Your chat messages"),
            _("For %(time)s, even if you delete your account. A report keeps its copy longer.")
            % _time(timedelta(days=settings.CHAT_DAYS)),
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
            _("Reports and appeals, with the names and a copy of the reported player's messages"),
            _(
                "Until %(time)s after the decision. If you delete your account, your name and "
                "the words of your own reports are erased, at the latest when the case is decided."
            )
            % _time(RECORDS_KEPT),
            ("ModerationData",),
        ),
        Kept(
            _("Your messages near a reported one, which are copied into the report"),
            _("For %(time)s, or until you delete your account.") % _time(RECORDS_KEPT),
        ),
        Kept(
            _("Moderators' notes, and the log of what they did"),
            _(
                "For %(time)s, or as long as their case. Deleting your account takes your name "
                "off the log, and removes the notes that are on no case. What other people typed "
                "about you is not rewritten."
            )
            % _time(RECORDS_KEPT),
        ),
        Kept(
            _("Sanctions, with their reasons"),
            _(
                "As long as your account. After that they stay without your name, until they are "
                "%(time)s old and have ended, and their case is gone. A name that a moderator "
                "removed stays for %(removed)s. During a ban a fingerprint of the name stays, so "
                "that nobody takes it."
            )
            % {**_time(RECORDS_KEPT), "removed": show_wait(REMEMBERED_FOR)},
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
        Kept(
            _(
                "Backups of the site, and the old data that is set aside when it is restored or "
                "moved. They may still hold what was deleted"
            ),
            _backups_kept(),
        ),
    ]


def _backups_kept() -> str:
    if not settings.BACKUP_DAYS:
        return _("Whoever runs the site decides.")
    kept = _time(timedelta(days=settings.BACKUP_DAYS))
    return _("For %(time)s. Whoever runs the site may keep other copies.") % kept


def _time(length: timedelta) -> dict[str, str]:
    return {"time": show_wait(length)}
