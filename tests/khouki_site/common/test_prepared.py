from datetime import timedelta

import pytest
from django.forms.models import model_to_dict
from django.utils import timezone

from games.models import Match, StoredMove
from khouki_site.common.prepared import prepared
from tests.matches import advance, dealt, people

pytestmark = pytest.mark.django_db


def test_it_is_built_once_and_gives_the_rows_that_the_orm_does():
    built = []

    @prepared
    def moves(match_id, after):
        built.append(1)
        return StoredMove.objects.filter(number__gt=after, by="", match=match_id)

    for match, after in [(dealt(*people(2)), 1), (dealt(*people(3)), 2)]:
        advance(match, 4)
        expected = StoredMove.objects.filter(match=match, number__gt=after)
        found = moves(match.pk, after)
        assert len(found) == 4 - after
        assert list(map(model_to_dict, found)) == list(map(model_to_dict, expected))
    assert built == [1]


def test_times_go_in_and_come_out_whatever_their_zone():
    @prepared
    def changed(since):
        return Match.objects.filter(changed_at__gte=since).values_list("code", "changed_at")

    match = Match.objects.get(pk=dealt(*people(2)).pk)
    moment = timezone.localtime(match.changed_at, timezone.get_fixed_timezone(210))
    assert changed(moment) == [(match.code, match.changed_at)]
    assert changed(moment + timedelta(microseconds=1)) == []


def test_an_argument_is_never_read_as_sql():
    @prepared
    def coded(code):
        return Match.objects.filter(code=code)

    dealt(*people(2))
    assert coded("%s' OR '1'='1") == []
