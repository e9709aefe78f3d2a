import pytest
from django.core.exceptions import ValidationError

from accounts.forms import NameField
from accounts.lookup import account_named
from tests.cases import DATA
from tests.matches import person

pytestmark = pytest.mark.django_db
LINES = (DATA / "real_names.txt").read_text("utf-8").splitlines()[1:]


def refusal(name):
    try:
        NameField().clean(name)
    except ValidationError as error:
        return error.messages[0]
    return ""


def test_real_names_are_accepted():
    assert [name for line in LINES for name in line.split(", ") if refusal(name)] == []


@pytest.mark.parametrize(
    ("part", "names"),
    [
        ("ادمین", ["ادمین سایت", "ادمینسایت", "سوپرادمین", "علی ادمین سایت", "آدمین", "ادمێن"]),
        ("ادمین", ["ا د م ی ن", "اد‌مین", "ا‌دمینسایت", "ادمين۱", "من‌ادمین", "رادمین ادمین"]),
        ("admin", ["admin_1", "Administrator", "SuperAdmin", "MrAdmin", "xXadmin", "ad-min"]),
        ("admin", ["Àdmin", "Ａdmin", "1admin1", "the admin guy", "Admins"]),
        ("ربات", ["ربات فندق", "رباتفندق", "ڕبات", "ڑبات", "ړباټ", "ابرربات"]),
        ("مدیر", ["مدیر", "مدیر ۲", "آقای مدیر", "م‌دیر علی", "مدیر مدیرزاده"]),
        ("مهمان", ["مهمان ۱۲", "مھمان", "سارا مهمان"]),
        ("bot", ["Bot Hazel", "my_bot", "B0t", "SaraBot"]),
        ("admin", ["Adm1n", "4DM1N", "Adm۱n_77", "Admln"]),
        ("moderator", ["M0d3rator"]),
        ("khouki", ["KhoukiTeam", "khoukiteam", "TEAMKHOUKI", "Kh0uk1Team"]),
        ("support", ["Supp0rt", "techsupport", "SupportDesk"]),
        ("مدیر", ["مدیربازی", "مدیرسایت", "مدیرکل", "آقامدیر", "مدیرخوکی", "مدیران"]),
        ("ناظر", ["ناظربازی", "ناظرمسابقه"]),
        ("خوکی", ["تیمخوکی"]),
        ("deleted player", ["Deleted player"]),
    ],
)
def test_a_name_that_could_pass_for_the_site_is_refused_for_the_part_that_does(part, names):
    assert [name for name in names if f"«{part}»" not in refusal(name)] == []


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        *[("آرش", "ارش"), ("ارش", "آرش"), ("ڕۆژان", "روژان"), ("زھرا", "زهرا")],
        *[("علے", "علی"), ("علی", "علے"), ("بڑے میاں", "بری میان"), ("ګلالۍ_7", "گلالی_۷")],
    ],
)
def test_an_account_is_found_whichever_keyboard_types_its_name(name, typed):
    user = person(name)
    person(f"{name}2")
    assert account_named(typed) == user


def test_the_exact_spelling_wins_and_two_near_ones_find_nobody():
    first, second = person("آرش آزاد"), person("ارش آزاد")
    assert (account_named("آرش آزاد"), account_named("ارش آزاد")) == (first, second)
    assert account_named("ارش ازاد") is None


def test_two_accounts_that_differ_only_in_a_keyboards_letter_are_each_found():
    urdu, persian = person("علے"), person("علی")
    assert (account_named("علے"), account_named("علی")) == (urdu, persian)
