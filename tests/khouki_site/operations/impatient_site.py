"""Settings for a site that waits only seconds for a slow client."""

from tests.served_settings import *  # noqa: F403
from tests.served_settings import MIDDLEWARE


def shorten_deadlines(get_response):
    from khouki_site.operations import bounded_daphne  # Only now are the settings ready.

    bounded_daphne.ARRIVES_WITHIN, bounded_daphne.READS_WITHIN = 2, 3
    return get_response


MIDDLEWARE.append(f"{__name__}.shorten_deadlines")
