"""Pages that are open during an upgrade keep their old scripts, and must play on."""

import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from tests.browser.playing import action, play, table
from tests.servers import ROOT, Server

RELEASE = "014f9c1"  # 1.0.0

pytestmark = pytest.mark.sqlite


@pytest.fixture
def server(transactional_db, tmp_path, serve):
    """Release 1.0.0, with data of its own."""
    archive = shutil.which("git") and subprocess.run(
        ["git", "archive", RELEASE], cwd=ROOT, capture_output=True
    )
    if not archive or archive.returncode:
        pytest.skip("NOT RUN: it needs the git history, to check release 1.0.0 out.")
    (code := tmp_path / "release").mkdir()
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=code, check=True)
    server = Server(tmp_path / "log", DATABASE_URL="", KHOUKI_DATA_DIR=str(tmp_path / "data"))
    server.folder = code
    yield server.start()
    server.kill()
    assert "Traceback" not in server.log, server.log


def test_pages_of_the_last_release_play_on_by_socket_and_by_polling(phone, server):
    pages = [phone(rough=True), phone(rough=True, script="delete window.WebSocket")]
    for page in pages:
        action(page, "play-bot").tap()
        play(page, turns=1)
        page.evaluate("window.neverReloaded = true")

    server.kill()
    for page in pages:
        expect(page.locator("#offline")).to_be_visible()
    server.folder = ROOT
    server.start()

    for page in pages:
        expect(page.locator("#offline")).to_be_hidden()
    play(pages[1], turns=2)
    play(pages[0])
    expect(table(pages[0])).to_have_attribute("data-state", "finished")
    expect(action(pages[0], "rematch")).to_be_visible()
    assert all(page.evaluate("window.neverReloaded") for page in pages)
