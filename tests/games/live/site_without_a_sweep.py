"""Settings for a site on which nothing makes up for a lost group message."""

from tests.served_settings import *  # noqa: F403
from tests.served_settings import MIDDLEWARE


def stop_the_sweep(get_response):
    from games.live.sweep import Sweep  # Only now are the models ready.

    async def do_nothing(sweep):
        pass

    Sweep.run = do_nothing
    return get_response


MIDDLEWARE.append(f"{__name__}.stop_the_sweep")
