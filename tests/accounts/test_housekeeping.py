from datetime import timedelta

import pytest
import time_machine
from django.contrib.sessions.models import Session
from django.utils import timezone

from accounts import user_data
from accounts.models import Sanction, User
from accounts.services import create_guest
from games.chat import services as chat
from games.matches import tables
from games.models import ChatMessage, Match
from games.moderation.models import Action, AuditEntry
from games.moderation.services import audit
from tests.matches import dealt, person, waiting
from tests.servers import eventually, session_of

pytestmark = pytest.mark.django_db


def days_ago(days):
    return time_machine.travel(timezone.now() - timedelta(days=days))


def test_sign_ins_chat_and_closed_tables_go_when_they_are_old(settings):
    settings.CHAT_DAYS, ann = 10, person()
    match = dealt(ann, person())

    def leave_traces():
        table = waiting(ann)
        tables.leave(match_id=table.pk, user=ann)
        return session_of(ann), chat.say_phrase(place=match, user=ann, phrase="hello"), table

    with days_ago(400):
        leave_traces()
    with days_ago(1):
        session, message, table = leave_traces()

    assert not user_data.clear_old_rows()
    assert Session.objects.get().pk == session
    assert ChatMessage.objects.get() == message
    assert set(Match.objects.all()) == {match, table}


def test_an_old_guest_goes_unless_a_match_or_a_sanction_needs_them():
    with days_ago(3):
        _, played, banned, registered = create_guest(), create_guest(), create_guest(), person()
    newcomer = create_guest()
    dealt(played, bots=1)
    Sanction.objects.create(user=banned, kind=Sanction.Kind.BAN, reason="Spam")
    user_data.clear_old_rows()
    assert set(User.objects.all()) == {played, banned, registered, newcomer}


def test_the_audit_log_keeps_its_entry_when_an_old_guest_goes():
    with days_ago(3):
        audit.record(Action.NEW_NAME, actor=create_guest(), reason="Mud")
    user_data.clear_old_rows()
    assert not User.objects.exists()
    assert AuditEntry.objects.get().reason == "Mud"


def test_a_backlog_is_cleared_a_batch_at_a_time(monkeypatch):
    monkeypatch.setattr(user_data, "BATCH", 2)
    with days_ago(3):
        for _ in range(3):
            create_guest()
    assert (user_data.clear_old_rows(), User.objects.count()) == (True, 1)
    assert (user_data.clear_old_rows(), User.objects.count()) == (False, 0)


@pytest.mark.django_db(transaction=True)
def test_a_running_server_needs_no_cron(serve):
    with days_ago(3):
        create_guest()
    serve()
    assert eventually(lambda: not User.objects.exists())
