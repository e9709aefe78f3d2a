from datetime import UTC, datetime

import pytest

from games.inbox import kinds
from games.push import posting
from tests.push_service import PushService, write_certificate
from tests.pushing import KINDS

NOON_IN_TEHRAN = datetime(2027, 3, 10, 8, 30, tzinfo=UTC)


@pytest.fixture
def certificate(tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(path := write_certificate(tmp_path / "push.pem")))
    posting._tls.cache_clear()
    yield path
    posting._tls.cache_clear()


@pytest.fixture
def service(certificate, settings, monkeypatch):
    """The stand-in, as the only service to which the site may post."""
    for kind in KINDS:
        monkeypatch.setitem(kinds.KINDS, kind.name, kind())
    with PushService(certificate) as stand_in:
        settings.PUBLIC_URL, settings.PUSH_SERVICES = "https://khouki.example", [stand_in.host]
        yield stand_in


@pytest.fixture
def clock(time_machine):
    time_machine.move_to(NOON_IN_TEHRAN, tick=False)
    return time_machine
