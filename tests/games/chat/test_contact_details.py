import pytest

from games.chat import contact_details
from games.chat import services as chat
from games.chat.audiences import MATCHES_BEFORE_PUBLIC_TEXT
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
    *(
        "09:12:34:56:78:9",
        "0912>345>6789",
        "912,345,000,1",
        "0912 1345 167",
        "0-9 1-2 3-4 5-6 7-8 9",
    ),
    *("20:30 0912 345 6789", "1523 -> 1547 09123456789", "021-2233 1655", "2233 1655"),
    *("+44 7911 123456", "0049 151 2345 6789", "070 123 4567", "88🐷77🐷66🐷55"),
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
    *("آیدی من sarak", "تلگرامم اینه: sarak", "تو تلگرام بهم پیام بده sarak", "sarak تو اینستا"),
]
NEITHER = [
    *("20:30-21:30", "۲۰:۳۰ - ۲۱:۳۰", "20.30-21.30", "9:00, 10:30, 12:15", "1405/10/04 20:30"),
    *("1523 -> 1547 (+24)", "۱۵۲۳ ← ۱۵۴۷ (+۲۴)", "1547 - 1523 (-24)", "998 → 1012 (+14)"),
    *("1500 + 24 = 1524", "2025-2026", "51% 11% 38% 62%", "3-2, 2-1, 4-0, 1-3", "1,250,000"),
    "1523 (+24) 1547",
    *("من تلگرام ندارم sorry", "sorry تو تلگرام نیستم", "اینستام قطعه، good game"),
    *("تلگرام، whatsapp، هیچی ندارم", "okay آیدی نمی‌دم", "من telegram ندارم sorry"),
]


@pytest.mark.parametrize("text", NUMBERS + HANDLES)
def test_a_phone_number_or_a_handle_is_found(text):
    assert contact_details.found_in(text)


@pytest.mark.parametrize("text", NEITHER)
def test_other_numbers_and_a_mere_mention_of_a_messenger_pass(text):
    assert not contact_details.found_in(text)


def test_everyday_talk_holds_none():
    assert list(filter(contact_details.found_in, listed_in("everyday_sentences.txt", " | "))) == []


@pytest.mark.django_db
def test_only_public_tables_refuse_them_and_a_player_there_can_be_called_by_name():
    writer, other = person(), person("Sara_K")
    for rival in people(MATCHES_BEFORE_PUBLIC_TEXT):
        leaving.resign(match_id=dealt(writer, rival).pk, user=rival)
    public, private = dealt(writer, other, public=True), dealt(writer, other)

    for text in ("۰۹۱۲۳۴۵۶۷۸۹", "@sara_kk"):
        with pytest.raises(NotAllowed):
            chat.say_text(place=public, user=writer, text=text)
    chat.say_text(place=private, user=writer, text="۰۹۱۲۳۴۵۶۷۸۹")
    chat.say_text(place=public, user=writer, text="@sara_k your turn")

    assert (public.messages.count(), private.messages.count()) == (1, 1)
