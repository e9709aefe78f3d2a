import pytest

from games.chat import services as chat
from tests.matches import dealt, people

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("text", ["🩷", "‼️", "1️⃣ 🇮🇷 👨\u200d👩\u200d👧", "صبر کن… ½"])
def test_a_harmless_message_arrives_as_it_was_typed(text):
    writer, reader = people(2)
    chat.say_text(place=(match := dealt(writer, reader)), user=writer, text=text)
    assert [message.text for message in chat.readable(place=match, user=reader)] == [text]
