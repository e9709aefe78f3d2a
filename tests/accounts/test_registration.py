import re

import pytest
from django.contrib.auth import get_user
from django.test import Client

from accounts import services
from accounts.models import BlockedWord, User
from games.models import Match
from tests.cases import PERSIAN
from tests.matches import PASSWORD, person

pytestmark = pytest.mark.django_db


def register(name, password=PASSWORD, again=None, client=None, **more):
    fields = {"username": name, "password1": password, "password2": again or password, **more}
    return (client or Client()).post("/accounts/register/", fields)


def signs_in(name, password=PASSWORD):
    client = Client()
    client.post("/accounts/login/", {"username": name, "password": password})
    return get_user(client).is_authenticated


def code_in(response):
    return re.search(r'id="recovery-code"[^>]*>([^<]+)<', response.text)[1]


def recover(name, code, password="a-new-puddle"):
    fields = {"username": name, "code": code, "password1": password, "password2": password}
    return Client().post("/accounts/recover/", fields)


@pytest.mark.parametrize("names", [*PERSIAN["same_account"], ["Renée", "renee"], ["موسی", "موسى"]])
@pytest.mark.parametrize("order", [1, -1])
def test_two_spellings_of_a_name_are_one_account(names, order):
    first, second = names[::order]
    register(first)
    assert "کس دیگری برداشته" in register(second).text
    assert User.objects.count() == 1
    assert signs_in(second)


@pytest.mark.parametrize("names", PERSIAN["different_accounts"])
def test_different_names_are_different_accounts(names):
    for name in names:
        register(name)
    assert User.objects.count() == 2


@pytest.mark.parametrize("name", [*PERSIAN["names_shown_as_typed"], "badminton", "نبات", "مدیری"])
def test_a_name_is_shown_as_it_was_typed(client, name):
    register(name, client=client)
    assert f'<bdi translate="no">{name}</bdi>' in client.get("/").text


@pytest.mark.parametrize(
    "name",
    [name for name, _ in PERSIAN["names_refused"]]
    + [
        "مدير سايت",
        "A d m i n_1",
        "ربات فندق",
        "رباتفندق",
        "سارا (مهمان)",
        "Deleted player",
        "--",
        "a\0",
    ],
)
def test_a_bad_name_is_refused_beside_its_field(name):
    assert 'id="id_username_error"' in register(name).text
    assert not User.objects.exists()


def test_a_name_with_a_blocked_word_is_refused():
    BlockedWord.objects.create(word="کله‌پوک")
    assert "مناسب‌تری" in register("علي كله پوك").text


@pytest.mark.parametrize(("one", "other"), PERSIAN["same_password"])
def test_a_password_set_on_one_keyboard_works_on_another(one, other):
    register("سارا", one, again=other)
    assert signs_in("سارا", one)
    assert signs_in("سارا", other)


@pytest.mark.parametrize(
    ("one", "other"), [*PERSIAN["different_passwords"], ("mudpie98 ", "mudpie98")]
)
def test_case_and_spaces_count_in_a_password(one, other):
    register("سارا", one)
    assert signs_in("سارا", one)
    assert not signs_in("سارا", other)


@pytest.mark.parametrize(
    ("password", "advice"), [("گل۱", "دست‌کم باید ۸ حرف"), ("۸۳۷۴۶۵۱۹۲۰", "نباید فقط عدد")]
)
def test_a_weak_password_is_refused_in_persian_and_the_name_is_kept(password, advice):
    page = register("سارا", password).text
    assert advice in page
    assert 'value="سارا"' in page


def test_an_invitation_survives_registration(client):
    assert "register/?next=/m/abc/" in client.get("/accounts/login/?next=/m/abc/").text
    assert 'name="next" value="/m/abc/"' in client.get("/accounts/register/?next=/m/abc/").text
    assert 'id="continue" href="/m/abc/"' in register("سارا", next="/m/abc/").text


@pytest.mark.parametrize("elsewhere", ["https://example.com/", "//example.com", "javascript:1"])
def test_next_never_leads_off_the_site(elsewhere):
    assert 'id="continue" href="/"' in register("سارا", next=elsewhere).text


def test_a_guest_who_registers_keeps_their_matches(client):
    client.post("/play/bot/")
    register("سارا", client=client)
    assert Match.objects.of(User.objects.get()).count() == 1
    assert get_user(client).name == "سارا"


def test_the_recovery_code_resets_a_password_once_and_ends_other_sessions(client):
    code = code_in(register("سارا", client=client))
    new_code = code_in(recover("سارا", code))
    assert signs_in("سارا", "a-new-puddle")
    assert not signs_in("سارا")
    assert not get_user(client).is_authenticated
    assert "درست نیست" in recover("سارا", code, "another-puddle").text
    assert code_in(recover("سارا", new_code))


def test_the_recovery_code_is_stored_only_as_a_hash(client):
    digits = "".join(
        str(int(char)) for char in code_in(register("سارا", client=client)) if char != "/"
    )
    assert digits not in str([User.objects.values().get(), dict(client.session)]).replace("/", "")
    assert code_in(recover("سارا", f" {digits[:10]} {digits[10:]}"))


def test_a_weak_new_password_does_not_use_the_code_up():
    code = code_in(register("سارا"))
    assert "کوتاه" in recover("سارا", code, "mud").text
    assert code_in(recover("سارا", code))


def test_an_account_without_a_code_cannot_be_recovered():
    User.objects.create_superuser("سارا", PASSWORD)
    assert "درست نیست" in recover("سارا", "-").text


def test_changing_the_password_takes_the_old_one_and_keeps_only_this_session(client):
    register("سارا", client=client)
    other = Client()
    other.force_login(User.objects.get())
    new = {"password1": "a-new-puddle", "password2": "a-new-puddle"}
    assert "رمز درست نیست" in client.post("/accounts/password/", {"password": "no", **new}).text
    client.post("/accounts/password/", {"password": PASSWORD, **new})
    assert signs_in("سارا", "a-new-puddle")
    assert (get_user(client).is_authenticated, get_user(other).is_authenticated) == (True, False)


def test_signing_out_takes_a_post(client):
    register("سارا", client=client)
    assert client.get("/accounts/logout/").url == "/"
    assert get_user(client).is_authenticated
    client.post("/accounts/logout/")
    assert not get_user(client).is_authenticated


@pytest.mark.parametrize(("chosen_here", "language"), [(None, "en"), ("fa", "fa")])
def test_signing_in_brings_the_accounts_language_unless_one_was_chosen(
    client, chosen_here, language
):
    User.objects.create_user("سارا", PASSWORD, language="en")
    if chosen_here:
        client.post("/accounts/switch/", {"language": chosen_here})
    page = client.post("/accounts/login/", {"username": "سارا", "password": PASSWORD}, follow=True)
    assert page["Content-Language"] == language


def test_a_name_taken_after_the_form_was_checked_is_refused_and_the_guest_stays():
    guest = services.create_guest()
    person("sara")
    with pytest.raises(services.NameTaken):
        services.register(name="Sara", password=PASSWORD, guest=guest)
    guest.refresh_from_db()
    assert guest.is_guest
