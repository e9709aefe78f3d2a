import pytest

from accounts.models import User
from games.live.handshake import Handshake
from tests.matches import as_user, person

pytestmark = pytest.mark.django_db


def handshake_of(client):
    cookie = f"sessionid={client.session.session_key}".encode()
    return Handshake.of({"headers": [(b"cookie", cookie)]})


@pytest.mark.parametrize(
    "change", [{"is_active": False}, {"password": "another"}, {"session_epoch": 7}]
)
def test_a_socket_is_signed_out_by_whatever_signs_a_page_out(change):
    user = person()
    handshake = handshake_of(as_user(user))
    assert handshake.user() == user
    User.objects.filter(pk=user.pk).update(**change)
    assert handshake.user() is None


def test_a_visitor_with_a_session_but_no_account_is_nobody(client):
    assert handshake_of(client).user() is None
