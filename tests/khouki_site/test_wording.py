"""The Persian catalogue uses one word for each thing."""

import re

import polib
import pytest
from django.conf import settings

CATALOGUE = polib.pofile(f"{settings.LOCALE_PATHS[0]}/fa/LC_MESSAGES/django.po")
TEXTS = [text for entry in CATALOGUE for text in (entry.msgstr, *entry.msgstr_plural.values())]

# Each pattern, and what to write instead.
RETIRED = {
    r"\bگلی": "گِلی",
    "سوزاند|بسوز": "نابود کرد: «سوخته» is the discard pile",
    "کارت( را)? عوض": "تعویض",
    "احتمال برد": "شانس برد",
    "انصراف|واگذار": "ترک بازی",
    "می‌شود برد!": "راهِ بردن همین کارت است",
    "عقب می‌اندازد که": "two clauses: who is near a win; what sets them back",
    "کم حرکت کرد": "بازی کوتاه‌تر از آن بود که …",
    "بی‌در": "اصطبلِ باز",
    "کمتر از بهترین": "با بهترین حرکت … بیشتر می‌شد",
    "توی کارت‌ها|بد آورد": "بدشانسی آورد",
    "بی‌امتیاز": "غیرامتیازی",
    "(بازی|دست)ِ? کامل": "تمام‌شده",
    "^راهنما$|راهنمای بازی": "قوانین",
    "راهنمایی": "پیشنهاد حرکت",
    "^فرستادن": "اشتراک‌گذاری",
    "مثل دستگاه": "خودکار",
    "^باشد$": "فهمیدم",
    r"\bن?می [آ-ی]|[آ-ی] ها(ی|یی)?\b": "a half-space",
    "[يك]": "the Persian ی and ک",
}


@pytest.mark.parametrize(("retired", "better"), RETIRED.items())
def test_a_retired_wording_is_gone(retired, better):
    assert [text for text in TEXTS if re.search(retired, text)] == [], f"Write {better}"


def test_the_rules_give_the_rule_sheets_word_for_muddy_once(client, db):
    assert client.get("/rules/").text.count("گِلی (کثیف)") == 1
