import pytest


@pytest.fixture
def clock(time_machine):
    time_machine.move_to("2026-12-25 12:00 +03:30")
    return time_machine
