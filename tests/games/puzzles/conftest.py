import pytest


@pytest.fixture(autouse=True)
def tuesday_noon(db, time_machine):
    time_machine.move_to("2027-01-05 12:00 +03:30", tick=False)
