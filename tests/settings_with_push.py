"""For a server that offers push to a test's browser, which reaches it by plain HTTP."""

from tests.served_settings import *  # noqa: F403

PUBLIC_URL = "https://khouki.example"
