import pytest
from django.contrib.auth.models import Group
from django.urls import reverse
from django_otp.plugins.otp_totp.models import TOTPDevice

from accounts import services as accounts
from accounts import user_data
from accounts.models import Block, Sanction, User
from games import ratings
from games.chat import services as chat
from games.lobby.quick_match import queue
from games.matches import leaving
from games.models import Match, RatingEntry, Ticket
from games.moderation.models import Case
from games.moderation.services import reports
from games.rules.reader import read_record
from tests.matches import PASSWORD, as_user, dealt, now_at, people, person, play_out, quick, waiting

pytestmark = pytest.mark.django_db
SETTINGS = {"language": "en", "theme": "dark", "text_size": "large", "chat": "off"}
SURE = {"password": PASSWORD, "sure": "on"}


def is_signed_in(client):
    return client.get(reverse("account")).status_code == 200


def delete(user, **posted):
    return as_user(user).post(reverse("delete_account"), posted or SURE)


@pytest.mark.parametrize(
    "name", ["account", "accounts:new_recovery_code", "sign_out_everywhere", "delete_account"]
)
def test_a_stranger_is_sent_to_sign_in(client, name):
    assert client.post(reverse(name)).url.startswith("/accounts/login/")


@pytest.mark.parametrize("make", [person, accounts.create_guest])
def test_settings_are_saved_and_take_effect_at_once(make):
    user = make()
    page = as_user(user).post(reverse("account"), SETTINGS, follow=True).text

    user.refresh_from_db()
    assert {name: getattr(user, name) for name in SETTINGS} == SETTINGS
    assert not user.sound
    assert '<html lang="en"' in page
    assert "Your settings are saved." in page


@pytest.mark.parametrize("wrong", [{"language": "xx"}, {"chat": "all"}])
def test_a_setting_that_is_not_offered_to_a_guest_saves_nothing(wrong):
    guest = accounts.create_guest()
    response = as_user(guest).post(reverse("account"), SETTINGS | wrong)

    assert list(response.context["form"].errors) == list(wrong)
    assert 'class="field-error"' in response.text
    assert User.objects.get().theme == "auto"


def test_blocked_players_are_listed_with_a_way_to_unblock():
    sara, guest = person(), accounts.create_guest(name="نیما")
    accounts.set_blocked(user=sara, other=guest, blocked=True)
    page = as_user(sara).get(reverse("account")).text

    assert '<bdi translate="no">نیما</bdi> (مهمان)' in page
    assert reverse("accounts:unblock", args=[guest.pk]) in page


def test_a_new_recovery_code_takes_the_password_and_ends_the_old_code():
    sara = person()
    old, client = accounts.issue_recovery_code(user=sara), as_user(sara)

    client.post(reverse("accounts:new_recovery_code"), {"password": "wrong"})
    assert accounts.recovery_code_matches(user=User.objects.get(), code=old)

    new = client.post(reverse("accounts:new_recovery_code"), {"password": PASSWORD}).context["code"]
    assert accounts.recovery_code_matches(user=User.objects.get(), code=new)
    assert not accounts.recovery_code_matches(user=User.objects.get(), code=old)


def test_signing_out_everywhere_ends_every_session():
    sara = person()
    phone, laptop = as_user(sara), as_user(sara)
    phone.post(reverse("sign_out_everywhere"))
    assert not is_signed_in(phone)
    assert not is_signed_in(laptop)


def test_a_guest_cannot_sign_out_everywhere_and_so_lose_all():
    client = as_user(accounts.create_guest())
    client.post(reverse("sign_out_everywhere"))
    assert is_signed_in(client)


def test_the_download_holds_the_past_and_nothing_of_a_match_in_progress():
    sara, nima = person("سارا"), person()
    over = quick(sara, nima)
    chat.say_phrase(place=over, user=sara, phrase="hello")
    chat.say_phrase(place=over, user=nima, phrase="luck")
    leaving.resign(match_id=over.pk, user=nima)
    live = dealt(sara, nima)
    chat.say_text(place=live, user=sara, text="two barns")
    reports.report(reporter=sara, player=nima, kind=Case.Kind.NAME, note="a rude name")
    reports.report(reporter=sara, player=nima, kind=Case.Kind.ABUSE, match=live, note="just now")
    reports.report(reporter=nima, player=sara, kind=Case.Kind.NAME, note="his complaint")
    client = as_user(sara)

    response = client.post(reverse("download_account"))

    data = response.json()
    assert response["Content-Disposition"].startswith("attachment")
    assert data["name"] == "سارا"
    assert [(match["code"], match["place"]) for match in data["matches"]] == [(over.code, 1)]
    assert [message["phrase"] for message in data["messages"]] == ["hello"]
    assert [report["note"] for report in data["reports"]] == ["a rude name"]
    assert data["ratings"][0]["points"] == data["rating_changes"][0]["points"] > 1500
    assert client.get(data["matches"][0]["record"]).json()["format"] == "khouki-record"
    for secret in (live.code, live.seed_hash, "two barns", sara.password):
        assert secret not in response.text


def test_downloads_are_for_the_signed_in_and_ten_an_hour(client):
    assert client.post(reverse("download_account")).status_code == 403
    client.force_login(accounts.create_guest())
    statuses = [client.post(reverse("download_account")).status_code for _ in range(11)]
    assert statuses == [200] * 10 + [429]


@pytest.mark.parametrize("posted", [{"password": PASSWORD}, SURE | {"password": "wrong"}])
def test_deleting_takes_both_the_password_and_the_tick(posted):
    assert delete(person(), **posted).context["form"].errors
    assert User.objects.get().is_registered


def test_a_guest_deletes_with_the_tick_alone():
    delete(accounts.create_guest(name="سارا"), sure="on")
    assert User.objects.values_list("kind", "guest_name").get() == ("deleted", "")


def test_deleting_leaves_a_row_with_no_name_no_rights_and_no_way_in(client):
    sara, nima = person("سارا", is_staff=True, is_superuser=True), person()
    accounts.issue_recovery_code(user=sara)
    sara.groups.add(Group.objects.create(name="Helpers"))
    TOTPDevice.objects.create(user=sara)
    Block.objects.bulk_create(
        [Block(blocker=sara, blocked=nima), Block(blocker=nima, blocked=sara)]
    )
    laptop = as_user(sara)

    delete(sara)

    sara.refresh_from_db()
    assert (sara.kind, sara.name_key, sara.recovery_hash) == ("deleted", None, "")
    assert "سارا" not in str(User.objects.values().get(pk=sara.pk))
    assert not any([sara.is_active, sara.is_staff, sara.is_superuser, sara.has_usable_password()])
    assert not any(rows.exists() for rows in (sara.groups, TOTPDevice.objects, sara.blocks))
    assert nima.blocks.get().blocked == sara
    assert not is_signed_in(laptop)
    assert client.get("/players/سارا/").status_code == 404
    assert accounts.register(name="سارا", password=PASSWORD) != sara


def test_deleting_leaves_the_queue_and_every_table():
    sara, nima, kian = people(3)
    duel, trio, table = dealt(sara, nima), dealt(sara, nima, kian), waiting(sara, nima, size=3)
    queue.search(user=sara)

    delete(sara)

    assert [seat.place for seat in now_at(duel).seats] == [2, 1]
    assert now_at(trio).match.is_playing
    assert now_at(trio).seats[0].played_by_bot
    assert now_at(table).match.host == nima
    assert not Ticket.objects.exists()


def test_replays_and_records_go_on_without_the_name(django_capture_on_commit_callbacks):
    sara, nima = person("سارا"), person("نیما")
    client = as_user(nima)
    with django_capture_on_commit_callbacks(execute=True):  # So that snapshots are kept.
        over, live = play_out(quick(sara, nima)), dealt(sara, nima, bots=1)
        paths = [reverse(name, args=[over.code]) for name in ("match", "replay", "record")]
        paths += [live.get_absolute_url(), "/replays/", "/players/نیما/"]
    assert all("سارا" in client.get(path).text for path in paths)

    with django_capture_on_commit_callbacks(execute=True):
        delete(sara)

    for path in paths:
        page = client.get(path).text
        assert "سارا" not in page, path
        assert "بازیکن حذف‌شده" in page, path
    record = read_record(client.get(paths[2]).text)
    assert len(record.replay().history) == over.move_count


def test_the_ledger_and_sanctions_outlast_the_account():
    sara, nima = people(2)
    quick(sara, nima)
    Sanction.objects.create(user=sara, kind="mute", reason="Rude words")

    delete(sara)

    points = ratings.points_of(nima.pk)
    assert ratings.rebuild() == RatingEntry.objects.count() == 1
    assert ratings.points_of(nima.pk) == points > 1500
    assert sara.sanctions.get().reason == "Rude words"


def test_an_open_report_keeps_the_name_and_the_words_of_a_deleted_player():
    sara, nima = person("سارا"), person()
    match = dealt(sara, nima)
    said = chat.say_text(place=match, user=sara, text="you smell")
    reports.report(reporter=nima, player=sara, kind=Case.Kind.MESSAGE, match=match, message=said)

    delete(sara)

    case = Case.objects.open().get()
    assert (case.subject, case.subject_name) == (sara, "سارا")
    assert "you smell" in str(case.reports.get().conversation)


def test_a_deletion_that_fails_half_way_changes_nothing(monkeypatch):
    sara, nima = people(2)
    dealt(sara, nima)
    monkeypatch.setattr(user_data.appearance_changed, "send", lambda *args, **kwargs: 1 / 0)

    with pytest.raises(ZeroDivisionError):
        user_data.delete_account(user=sara)

    assert User.objects.get(pk=sara.pk).is_registered
    assert Match.objects.get().is_playing
