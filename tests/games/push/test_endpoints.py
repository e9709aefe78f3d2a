"""The validator alone: nothing here sends anything."""

import pytest

from games.push.endpoints import push_is_offered, service_of


@pytest.mark.parametrize(
    ("endpoint", "service"),
    [
        ("https://fcm.googleapis.com/fcm/send/dA1:APA91b-x_y", "fcm.googleapis.com"),
        ("https://jmt17.google.com/fcm/send/dA1:APA91b-x_y", "jmt17.google.com"),
        ("https://updates.push.services.mozilla.com/wpush/v2/gA", "*.push.services.mozilla.com"),
        ("https://web.push.apple.com/QGx", "*.push.apple.com"),
        ("https://wns2-par02p.notify.windows.com/w/?token=BQ%2b%3d", "*.notify.windows.com"),
    ],
)
def test_the_browsers_own_services_are_known(endpoint, service):
    assert service_of(endpoint) == service


@pytest.mark.parametrize(
    "endpoint",
    [
        "",
        "http://fcm.googleapis.com/x",
        "//fcm.googleapis.com/x",
        "https://fcm.googleapis.com",
        "https://fcm.googleapis.com:8443/x",
        "https://fcm.googleapis.com./x",
        "https://sub.fcm.googleapis.com/x",
        "https://fcm.googleapis.com.other.example/x",
        "https://fcm.googleapis.com@other.example/x",
        "https://other.example@fcm.googleapis.com/x",
        "https://other.example\\.push.apple.com/x",
        "https://other.example#.push.apple.com/x",
        "https://other.example?.push.apple.com/x",
        "https://other.example/.push.apple.com/x",
        "https://www.google.com/fcm/send/x",
        "https://notpush.apple.com/x",
        "https://.push.apple.com/x",
        "https://*.push.apple.com/x",
        "https://ｗeb.push.apple.com/x",
        "https://web.push.apple.com/x y",
        "https://web.push.apple.com/x\n",
        "https://web.push.apple.com/x\r\nHost: other.example",
        "https://web.push.apple.com/خوک",
        pytest.param("https://web.push.apple.com/" + "x" * 2000, id="too long"),
        "https://localhost/x",
        "https://127.0.0.1/x",
        "https://[::1]/x",
        "https://192.0.2.1/x",
    ],
)
def test_any_other_endpoint_is_refused(endpoint):
    assert service_of(endpoint) is None


def test_the_setting_replaces_the_list(settings):
    settings.PUSH_SERVICES = ["push.example:8443"]
    assert service_of("https://push.example:8443/x")
    assert not service_of("https://push.example/x")
    assert not service_of("https://fcm.googleapis.com/x")


def test_push_needs_an_https_public_url_and_a_service(settings):
    assert not push_is_offered()
    settings.PUBLIC_URL = "http://khouki.example"
    assert not push_is_offered()
    settings.PUBLIC_URL = "https://khouki.example"
    assert push_is_offered()
    settings.PUSH_SERVICES = []
    assert not push_is_offered()
