"""Creates demo players who are blocked, banned, renamed or deleted, with their moderation cases."""

from datetime import timedelta

from accounts import services as accounts
from accounts import user_data
from accounts.models import User
from games.chat import services as chat
from games.demo.playing import dealt_table, play_out
from games.models import Match
from games.moderation.models import Action, Case
from games.moderation.services import decisions, reports
from games.moderation.services.subjects import ReportSubject


def part_ways(reporter: User, staff: User, colleague: User) -> None:
    bully, staller, leaver = map(User.objects.create_user, ("قلدر محله", "لاک‌پشت پیر", "مسافر"))
    match = dealt_table(bully, reporter)
    case = reports.report(
        reporter=reporter,
        player=bully,
        kind=Case.Kind.ABUSE,
        match=match,
        note="مدام مسخره‌ام می‌کند.",
    )
    _decide(staff, case, Action.END_MATCH, "بازی جای دعوا نیست.")
    decisions.decide(
        staff=staff,
        subject=ReportSubject.of(bully),
        action=Action.BAN,
        reason="آزار پیاپی هم‌بازی‌ها",
        length=timedelta(days=30),
    )
    case = reports.appeal(user=bully, sanction_id=bully.sanctions.get().pk, words="تقصیر او بود.")
    _decide(colleague, case, Action.UPHOLD, "چند بار هشدار گرفته بودی.")
    accounts.set_blocked(user=reporter, other=bully, blocked=True)

    play_out((match := dealt_table(staller, reporter)).pk)
    case = reports.report(reporter=reporter, player=staller, kind=Case.Kind.STALLING, match=match)
    _decide(staff, case, Action.RENAME, "این نام هم‌بازی‌ها را مسخره می‌کند.")

    match = dealt_table(leaver, reporter)
    chat.say_text(place=match, user=leaver, text="من باید بروم. خداحافظ!")
    user_data.delete_account(user=leaver)
    leaver.refresh_from_db()
    case = reports.report(reporter=reporter, player=leaver, kind=Case.Kind.LEAVING, match=match)
    _decide(staff, case, Action.DISMISS, "حسابش را حذف کرده است.")


def annul_a_result(staff: User, *, not_of: User) -> None:
    rated = Match.objects.finished().filter(rated=True).exclude(seats__user=not_of)
    _decide(staff, rated.earliest("ended_at"), Action.ANNUL, "هر دو از یک گوشی بازی می‌کردند.")


def _decide(staff: User, about: Case | Match, action: Action, reason: str) -> None:
    decisions.decide(staff=staff, subject=ReportSubject.of(about), action=action, reason=reason)
