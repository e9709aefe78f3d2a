import pytest

from games.matches import leaving
from tests.matches import advance, people, person, quick
from tests.rooms import gathered

pytestmark = pytest.mark.django_db


@pytest.fixture
def code():
    person("Sara_7"), person("علی\u200cرضا")
    advance(match := quick(*(users := people(2))), 6)
    leaving.resign(match_id=match.pk, user=users[0])
    return match.code


def arrival(client, link):
    answer = client.get(link, follow=True)
    assert answer.status_code == 200, link
    return answer.redirect_chain[-1][0] if answer.redirect_chain else link


@pytest.mark.parametrize("kind", ["m", "r"])
def test_a_mangled_path_leads_to_the_page_that_was_meant(client, code, kind):
    code = gathered(person()).code if kind == "r" else code
    clean = f"/{kind}/{code}/"
    persian = code.translate(str.maketrans("23456789", "۲۳۴۵۶۷۸۹"))
    endings = [
        "،",
        ".",
        ").",
        "»",
        "؟",
        "!!",
        "\u200f",
        "%20",
        "🐷",
        "❤️",
        "_",
        "*",
        "/",
        "%25D8%258C",
    ]
    links = [
        *(clean + ending for ending in endings),
        *(f"/{kind}/{code}{ending}" for ending in endings),
        *(clean + words for words in ("بیا", "،بیا", "%20come%20and%20play", ",come")),
        *(clean + markup for markup in (".Come", "<br>", "&nbsp;", "%23top", "](here)")),
        f"/{kind}/{code}.Come",
        f"{clean}https://khouki.example{clean}",
        clean.upper(),
        f"/{kind}/{code}بیا",
        f"/{kind}/\u200e{persian}\u200e/",
        f"/{kind}/{code[:6]}%20{code[6:]}/",
        f"/{kind}//{code}/",
    ]
    assert {link: arrival(client, link) for link in links} == dict.fromkeys(links, clean)


def test_every_route_is_cleaned_and_keeps_its_query(client, code):
    meant = {
        "/،": "/",
        "/RULES/.": "/rules/",
        "/Leaderboard)?period=week": "/leaderboard/?period=week",
        f"/m/{code.upper()}/record.json،": f"/m/{code}/record.json",
        f"/m/{code.upper()}/REPLAY/?MOVE=5&HANDS=OPEN": f"/m/{code}/replay/?move=5&hands=open",
        "/players/Sara_7/،": "/players/Sara_7/",
        "/players/Sara_7).": "/players/Sara_7/",
        "/Players/Sara_7،ببین": "/players/Sara_7/",
        "/players/علی\u200cرضا/؟": "/players/%D8%B9%D9%84%DB%8C%E2%80%8C%D8%B1%D8%B6%D8%A7/",
        "/leaderboard/?period=week»": "/leaderboard/?period=week",
        "/leaderboard/?period=weekببین": "/leaderboard/?period=week",
        "/replays/?since=1405/10/04).": "/replays/?since=1405/10/04",
        "/accounts/login/?next=/rules/،": "/accounts/login/?next=/rules/",
    }
    assert {link: arrival(client, link) for link in meant} == meant


def test_a_mangled_query_leads_to_the_move_that_was_meant(client, code):
    replay = f"/m/{code}/replay/?seat=1&"
    endings = [")", ".", "،", "\u200f", "/", "_", "،ببین", "%22", "🐷"]
    endings += ["ببین", "%20see%20this", "🐷%20wow", "%2529"]
    links = [*(f"{replay}move=5{ending}" for ending in endings), f"{replay}amp;move=5"]
    assert {arrival(client, link) for link in links} == {f"{replay}move=5"}
    assert 'data-move="5"' in client.get(links[0], follow=True).text


def test_a_query_that_was_encoded_or_retyped_is_still_read(client, code):
    replay = f"/m/{code}/replay/"
    queries = ["%3Fmove=5", "%3Fmove%3D5)", "؟move=5", "&move=5", "?move%3D5", "?Move=5"]
    assert {arrival(client, replay + query) for query in queries} == {f"{replay}?move=5"}


@pytest.mark.parametrize(
    "text", ["Kian_", "@Kian", "Nameless (12)", "«سارا»", "؟", "5 ali", "سارا؟", "12)"]
)
def test_a_search_stays_as_it_was_typed(client, text):
    assert client.get("/players/", {"q": text}).status_code == 200


@pytest.mark.parametrize(
    "path",
    [
        "/nowhere/",
        "/سلام/",
        "/m/nosuchtable/",
        "/players/Nobody/",
        "/%2Fexample.org/",
        "/" + "،" * 600,
    ],
)
def test_a_link_to_nothing_is_not_found(client, path):
    assert client.get(path).status_code == 404


def test_an_address_that_takes_only_post_leads_to_the_page_above_it(client, code):
    assert arrival(client, "/play/bot/") == "/"
    assert arrival(client, f"/m/{code}/seats/1/remove/") == f"/m/{code}/"
