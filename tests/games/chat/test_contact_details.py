import pytest

from games.chat import contact_details
from games.chat import services as chat
from games.matches import leaving
from khouki_site.common.refusals import NotAllowed
from tests.cases import listed_in
from tests.matches import dealt, people, person

NUMBERS = [
    "09123456789",
    "زنگ بزن ۰۹۱۲۳۴۵۶۷۸۹",
    "٠٩١٢ ٣٤٥ ٦٧٨٩",
    "۰9۱2٣4۵6٧8۹",
    "+98 (912) 345-67-89",
    "0 9 1 2 . 3 4 5 . 6 7 8 9",
    "0912\u200c345\u200f6789",
    "０９１２３４５６７８９",
    "०९१२३४५६७८९",
    "⓿❾❶❷❸❹❺❻❼❽❾",
    "0️⃣9️⃣1️⃣2️⃣3️⃣4️⃣5️⃣6️⃣7️⃣8️⃣9️⃣",
    "0912🐷345🐷6789",
    "شمارم۰۹۳۵۱۱۲۴۴۵۵هست",
    "8877 6655",
    "+1 202 555 0143",
    "صفر نهصد و دوازده سیصد و چهل و پنج شصت و هفت",
    "zero nine one two 345 six seven",
]
HANDLES = [
    "@sara_2012",
    "بیا ＠SaraK",
    "@ sarak",
    "sara@example.org",
    "t.me/sarak",
    "https://T.ME/+abc",
    "instagram.com/sarak",
    "insta: sarak",
    "my telegram is sarak",
    "add me on snap sara.k",
    "telegramam sara_k",
    "آیدی تلگرامم sarak هست",
    "اينستام sarak",
    "sara۱۳۹۰ تو روبیکا",
]


@pytest.mark.parametrize("text", NUMBERS + HANDLES)
def test_a_phone_number_or_a_handle_is_found(text):
    assert contact_details.found_in(text)


def test_everyday_talk_holds_none():
    assert list(filter(contact_details.found_in, listed_in("everyday_sentences.txt", " | "))) == []


@pytest.mark.django_db
def test_only_public_tables_refuse_them_and_a_player_there_can_be_called_by_name():
    writer, other = person(), person("Sara_K")
    for rival in people(chat.MATCHES_BEFORE_PUBLIC_TEXT):
        leaving.resign(match_id=dealt(writer, rival).pk, user=rival)
    public, private = dealt(writer, other, public=True), dealt(writer, other)

    for text in ("۰۹۱۲۳۴۵۶۷۸۹", "@sara_kk"):
        with pytest.raises(NotAllowed):
            chat.say_text(match=public, user=writer, text=text)
    chat.say_text(match=private, user=writer, text="۰۹۱۲۳۴۵۶۷۸۹")
    chat.say_text(match=public, user=writer, text="@sara_k your turn")

    assert (public.messages.count(), private.messages.count()) == (1, 1)
