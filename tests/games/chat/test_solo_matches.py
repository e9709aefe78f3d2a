import re

import pytest

from games.models import ChatMessage
from games.models.chat import PHRASES
from tests.matches import as_user, dealt, person, waiting

pytestmark = pytest.mark.django_db


def chat_in(match, user):
    page = as_user(user).get(match.get_absolute_url()).text
    return set(re.findall(r"chat-sheet|chat-beside|quick-reactions|/chat/|table/chat\.", page))


@pytest.mark.parametrize("others", [{"bots": 2}, {"companions": ["Nilu"]}])
def test_a_match_on_one_phone_has_no_chat(others):
    assert chat_in(dealt(sara := person(), **others), sara) == set()


@pytest.mark.parametrize("said", [{"phrase": next(iter(PHRASES))}, {"text": "Hello"}])
def test_a_match_on_one_phone_takes_no_message(said):
    match = dealt(sara := person(), bots=1)
    assert as_user(sara).post(f"{match.get_absolute_url()}chat/", said).status_code == 403
    assert not ChatMessage.objects.exists()


def test_a_waiting_table_and_a_match_of_two_phones_have_all_of_it():
    sara, nima = person(), person()
    assert len(chat_in(waiting(sara, bots=1, size=3), sara)) == 5
    assert len(chat_in(dealt(sara, nima, bots=1), sara)) == 5
