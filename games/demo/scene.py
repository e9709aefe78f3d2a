"""The demo's content: fake players, moderation cases, and a bot match that is always running."""

import secrets
from datetime import timedelta

from django.db import transaction

from accounts.models import User
from games.about.models import Operator, Page
from games.bots import Level
from games.chat import services as chat
from games.demo import (
    climbing,
    filling,
    friends,
    partings,
    path,
    puzzles,
    rare_matches,
    rooms,
    teamwork,
    tournaments,
    visitors,
)
from games.demo.playing import dealt_table
from games.matches import practice, seating, tables
from games.matches.creation import creating, deal
from games.models import ChatMessage, Match, Origin, Seat
from games.moderation.models import Action, Case
from games.moderation.services import controls, decisions, reports
from games.moderation.services.subjects import ReportSubject
from games.rules import CLASSIC, PRETTY

PLAYERS, MATCHES, SLOW_MATCHES = 24, 200, 75
# The names are in Latin letters, because some terminals print Persian backwards.
ACCOUNTS = {"player": "Tara", "moderator": "Omid", "administrator": "Ramin"}
FAMILY = ["تارا", "بابا", "مادربزرگ"]
BOTS = (Level.NORMAL, Level.EXPERT, Level.EASY)


@transaction.atomic
def set_the_scene() -> dict[str, tuple[str, str]]:
    """Fill an empty database. Return each role's name and password."""
    sign_ins = {role: (name, secrets.token_hex(6)) for role, name in ACCOUNTS.items()}
    player = User.objects.create_user(*sign_ins["player"])
    crowd = filling.fill(
        players=PLAYERS, matches=MATCHES, slow_matches=SLOW_MATCHES, including=[player]
    )
    User.objects.filter(pk=player.pk).update(date_joined=min(user.date_joined for user in crowd))
    moderator = User.objects.create_user(*sign_ins["moderator"], is_staff=True)
    administrator = User.objects.create_superuser(*sign_ins["administrator"])
    rude, sore, *others = [user for user in crowd if user != player]

    _introduce_the_site(administrator)
    _an_insult(rude, others[0], others[1], administrator)
    _an_appeal(others[2], others[3], administrator)
    _a_thrown_match(player)
    name = User.objects.create_user("همه‌تون خنگید")
    reports.report(reporter=others[4], player=name, kind=Case.Kind.NAME)
    teamwork.trade_wins(reporter=others[4])
    teamwork.clear_a_pair(administrator)
    teamwork.share_the_cases(moderator, administrator)
    # Give the demo player a match with a rude chat message that they can try reporting.
    _talk(dealt_table(player, sore), (player, "سلام! آماده‌ای؟"), (sore, "زود باش دیگه، لاک‌پشت!"))
    tables.play_on_one_phone(user=player, names=FAMILY, ruleset=CLASSIC)
    _practice(player)
    path.walk(player)
    tables.play_bot(user=player, size=3, ruleset=PRETTY)
    friends.introduce(player, others[5:11])
    tournaments.hold(player, others[5:])
    rooms.gather(player, others[5:], moderator)
    rare_matches.play(others[-3:])
    partings.part_ways(reporter=others[-4], staff=administrator, colleague=moderator)
    partings.annul_a_result(administrator, not_of=player)
    puzzles.answer_recent_days(player, others)
    climbing.ask_for_reviews(player)
    visitors.come_and_go()
    return sign_ins


@transaction.atomic
def keep_bots_playing() -> None:
    """Start a bots-only match unless one is running, alternating between the two rulesets."""
    if not Match.objects.playing().filter(host=None, origin=Origin.BOT).exists():
        earlier = Match.objects.filter(host=None, origin=Origin.BOT).count()
        ruleset = PRETTY if earlier % 2 else CLASSIC
        with creating(origin=Origin.BOT, size=len(BOTS), public=True, ruleset=ruleset) as change:
            for level in BOTS:
                seating.seat_bot(change, level)
            deal(change)


def _introduce_the_site(administrator: User) -> None:
    about = {"fa": "بازیکن‌ها و بازی‌های این سایت ساختگی‌اند.", "en": "All its players are made up."}
    operator = Operator(
        pk=1, name="نسخهٔ نمایشی خوکی", contact="demo@khouki.example", texts={Page.ABOUT: about}
    )
    controls.set_operator(staff=administrator, operator=operator)


def _an_insult(rude: User, hurt: User, friend: User, staff: User) -> None:
    decisions.decide(
        staff=staff,
        subject=ReportSubject.of(rude),
        action=Action.WARN,
        reason="مسخره کردن هم‌بازی‌ها",
    )
    match = dealt_table(hurt, rude, friend)
    said = _talk(
        match,
        (hurt, "سلام به همه! من تازه یاد گرفتم."),
        (friend, "خوش اومدی، خیلی آسونه."),
        (rude, "تو که بلد نیستی چرا میای؟ برو گم شو، دست‌وپاچلفتی!"),
        (friend, "این چه طرز حرف زدنه؟"),
    )
    for reporter, note in ((hurt, ""), (friend, "بار اولش نیست.")):
        reports.report(
            reporter=reporter,
            player=rude,
            kind=Case.Kind.MESSAGE,
            match=match,
            message=said[2],
            note=note,
        )


def _an_appeal(muted: User, other: User, staff: User) -> None:
    match = dealt_table(other, muted)
    said = _talk(match, (other, "باز بارون زدم!"), (muted, "خیلی نامردی، آبجی!"))
    case = reports.report(
        reporter=other, player=muted, kind=Case.Kind.MESSAGE, match=match, message=said[1]
    )
    decisions.decide(
        staff=staff,
        subject=ReportSubject.of(case),
        action=Action.MUTE,
        reason="پیام‌های آزاردهنده در گفت‌وگو",
        length=timedelta(days=7),
    )
    words = "با خواهرم شوخی می‌کردم. ببخشید، دیگر تکرار نمی‌شود."
    reports.appeal(user=muted, sanction_id=muted.sanctions.get().pk, words=words)


def _a_thrown_match(player: User) -> None:
    rated = Match.objects.finished().filter(rated=True, size__gte=3).exclude(seats__user=player)
    match = rated.latest("ended_at")
    *_, reporter, loser = User.objects.filter(seats__match=match).order_by("seats__place", "pk")
    note = "عمداً باخت تا دوستش امتیاز بگیرد."
    reports.report(reporter=reporter, player=loser, kind=Case.Kind.THROWING, match=match, note=note)


def _practice(player: User) -> None:
    seat = Seat.objects.filter(user=player, match__end_reason=Match.EndReason.WON).latest("pk")
    start = practice.Start.at(seat.match, moves=seat.match.move_count // 2, seat=seat.index)
    practice.play_on(user=player, start=start)


def _talk(match: Match, *lines: tuple[User, str]) -> list[ChatMessage]:
    return [chat.say_text(place=match, user=user, text=text) for user, text in lines]
