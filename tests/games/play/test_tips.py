import re

import pytest

from games.bots.tips import WINS

pytestmark = pytest.mark.django_db


def test_each_tip_is_given_with_its_measured_figures(client):
    client.cookies["django_language"] = "en"
    shown = [int(number) for number in re.findall(r"<b>(\d+)%</b>", client.get("/tips/").text)]
    pairs = list(zip(shown[::2], shown[1::2], strict=True))
    assert len(pairs) == 5
    assert sorted(pairs) == sorted(WINS.values())
    assert all(following > otherwise for following, otherwise in pairs)


def test_the_rules_lead_to_the_tips_and_the_farm_path_and_give_no_tips(client):
    page = client.get("/rules/").text
    assert 'href="/tips/"' in page
    assert 'id="learn" href="/path/"' in page
    assert 'id="tips"' not in page
