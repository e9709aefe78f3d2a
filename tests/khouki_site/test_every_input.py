"""Every input is bounded. The inputs are discovered, so a new form, field or id is covered.

Work is counted in function calls. `make bench ARGS=requests` times the same requests, which also
shows work inside one call, such as a regular expression's.
"""

import tracemalloc
import unicodedata
from cProfile import Profile

import pytest
from django import forms

from tests.inputs.finding import Finder
from tests.inputs.scene import Scene
from tests.inputs.sending import Sender

pytestmark = [pytest.mark.django_db, pytest.mark.timeout(1200)]

# What a value may add to its request: a share for each character that it folds to, a margin for
# taking another path through the view, and a ceiling whatever its length.
CALLS_A_CHARACTER, OTHER_CALLS, MOST_CALLS = 60, 60_000, 400_000
BYTES_A_CHARACTER, OTHER_BYTES, MOST_BYTES = 300, 1_500_000, 20_000_000


@pytest.fixture
def send():
    return Sender()


@pytest.fixture
def found(send):
    return Finder(Scene.build(), send)


def own_subclasses(base):
    for subclass in base.__subclasses__():
        if subclass.__module__.partition(".")[0] in ("accounts", "games", "khouki_site"):
            yield subclass
        yield from own_subclasses(subclass)


def with_calls(send, request):
    with Profile(subcalls=False) as profile:
        answer = send(request)
    return answer, sum(entry.callcount for entry in profile.getstats())


def peak_bytes(send, request):
    tracemalloc.start()
    try:
        send(request)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def folded_length(text):
    return len(unicodedata.normalize("NFKC", text))


def crashes_of(one, send):
    for value in one.odd_values():
        if send(one.holding(value)).status_code == 500:
            yield f"{one}: a 500 for {value[:80]!r}"


def excesses_of(one, send):
    if not (values := list(one.dear_values())):
        return
    usual = one.holding("Leila")
    send(usual)  # The first request fills caches.
    usual_calls, costs = with_calls(send, usual)[1], []
    for what, text in values:
        answer, calls = with_calls(send, one.holding(text))
        costs.append((extra := calls - usual_calls, what, text))
        if answer.status_code == 500:
            yield f"{one}: a 500 for {what}"
        if extra > min(OTHER_CALLS + CALLS_A_CHARACTER * folded_length(text), MOST_CALLS):
            yield f"{one}: {extra:,} more calls for {what}"
            return  # A longer text might never finish.
    _calls, what, text = max(costs)
    extra = peak_bytes(send, one.holding(text)) - peak_bytes(send, usual)
    if extra > min(OTHER_BYTES + BYTES_A_CHARACTER * folded_length(text), MOST_BYTES):
        yield f"{one}: {extra:,} more bytes for {what}"


@pytest.mark.sqlite
def test_no_input_gives_a_500_or_costs_more_than_in_step_with_its_length(found, send):
    reached = {base for form in found.forms for base in form.mro()}
    assert set(own_subclasses(forms.BaseForm)) - reached == set(), "Add what it needs to the Scene"

    faults = [fault for one in found.inputs for fault in crashes_of(one, send)]
    for one in {one.cleaner: one for one in found.inputs}.values():
        faults += excesses_of(one, send)
    assert not faults, "\n".join(faults)


@pytest.mark.cluster
def test_no_odd_value_gives_a_500_on_postgresql(found, send):
    faults = [fault for one in found.inputs for fault in crashes_of(one, send)]
    assert not faults, "\n".join(faults)
