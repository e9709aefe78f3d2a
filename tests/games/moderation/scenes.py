"""Staff, quarrels and sanctions for tests, made through the services."""

from datetime import timedelta

from accounts.models import User
from games.chat import services as chat
from games.matches import leaving
from games.moderation.models import Action, Case
from games.moderation.services import decisions, reports
from games.moderation.services.pairs import Pair
from games.moderation.services.subjects import ReportSubject
from tests.matches import as_user, dealt, person, quick

INSULT = "you play like a turnip"
DAY = timedelta(days=1)


def moderator(name=None):
    return person(name, is_staff=True)


def administrator(name=None):
    return person(name, is_staff=True, is_superuser=True)


def browser_of(user=None):
    client = as_user(user)
    client.cookies["django_language"] = "en"
    return client


def fresh(thing):
    return type(thing).objects.get(pk=thing.pk)


def report_message(reporter, message, note=""):
    return reports.report(
        reporter=reporter,
        player=message.user,
        kind=Case.Kind.MESSAGE,
        match=message.match,
        message=message,
        note=note,
    )


def quarrel(rude=None, hurt=None, *, text=INSULT):
    """An open case on a message at a live private table."""
    rude, hurt = rude or person(), hurt or person()
    return report_message(hurt, chat.say_text(place=dealt(rude, hurt), user=rude, text=text))


def thrown(winner, loser):
    """A rated match, resigned at once."""
    match = quick(winner, loser)
    leaving.resign(match_id=match.pk, user=loser)
    match.events.update(excused=True)  # Or a leaver's cooldown would stop the next search.
    return fresh(match)


def traded():
    pair = Pair.of(person(), person())
    for _ in range(3):
        thrown(*pair.users)
    return pair


def decide(staff, thing, action, reason="Not kind", **more):
    subject = ReportSubject.of(thing if isinstance(thing, Pair) else fresh(thing))
    decisions.decide(staff=staff, subject=subject, action=action, reason=reason, **more)


def sanctioned(user: User, action=Action.MUTE, *, by=None, length=DAY, reason="Not kind"):
    decide(by or moderator(), user, action, reason, length=length)
    return user.sanctions.latest("pk")


def appealed(sanction, words="I am sorry"):
    return reports.appeal(user=sanction.user, sanction_id=sanction.pk, words=words)
