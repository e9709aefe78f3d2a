import re

import pytest

from games.bots.tips import WINS

pytestmark = pytest.mark.django_db


def test_the_rules_give_each_tip_with_its_measured_figures(client):
    client.cookies["django_language"] = "en"
    shown = [int(number) for number in re.findall(r"<b>(\d+)%</b>", client.get("/rules/").text)]
    pairs = list(zip(shown[::2], shown[1::2], strict=True))
    assert len(pairs) == 5
    assert sorted(pairs) == sorted(WINS.values())
    assert all(following > otherwise for following, otherwise in pairs)


def test_the_rules_at_a_table_give_no_tips(client):
    assert 'id="tips"' in client.get("/rules/").text
    assert 'id="tips"' not in client.get("/rules/", headers={"HX-Request": "true"}).text
