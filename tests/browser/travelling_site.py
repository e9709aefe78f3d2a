"""Settings for a site whose clock a test sets, by writing a time into the file CLOCK_FILE."""

import os
import time
from datetime import datetime
from pathlib import Path

import time_machine

from tests.served_settings import *  # noqa: F403
from tests.served_settings import MIDDLEWARE


def follow_clock_file(get_response):
    clock, traveller = Path(os.environ["CLOCK_FILE"]), time_machine.travel(time.time()).start()

    def middleware(request):
        if clock.exists():
            traveller.move_to(datetime.fromisoformat(clock.read_text()).timestamp())
        return get_response(request)

    return middleware


MIDDLEWARE.insert(0, f"{__name__}.follow_clock_file")
