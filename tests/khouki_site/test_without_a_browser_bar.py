"""On a home screen there is no Back and no address bar. The routes are discovered."""

import re

import pytest

from tests.khouki_site.test_every_route import paths, sara  # noqa: F401
from tests.matches import as_user

pytestmark = pytest.mark.django_db

LINK = r'(<a [^>]*?href="([^"]*)"[^>]*>)'


@pytest.fixture
def answers(sara, paths):  # noqa: F811
    browser = as_user(sara)
    return {path: browser.get(path) for path in paths}


def test_every_page_leads_home_and_marks_its_downloads(answers):
    pages = {path: one.text for path, one in answers.items() if b"</html>" in one.getvalue()}
    files = {path for path, one in answers.items() if one.has_header("Content-Disposition")}
    pages = {path: page for path, page in pages.items() if path not in files}
    links = {path: re.findall(LINK, page) for path, page in pages.items()}
    leads_to = {path: {address for _link, address in found} for path, found in links.items()}
    one_tap_from_home = {path for path in pages if "/" in leads_to[path]}
    dead_ends = [path for path in pages if leads_to[path].isdisjoint({"/", *one_tap_from_home})]
    to_files = [link for found in links.values() for link, address in found if address in files]

    assert dead_ends == ["/offline/waiting/"]  # It goes on by itself, once connected.
    assert {" download" in link for link in to_files} == {True}  # js/home-screen.js needs it.
