"""Error isolation for loops, so that one failing page, match or tournament cannot stop the rest."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from khouki_site.common import counters
from khouki_site.common.outages import is_outage
from khouki_site.common.refusals import Busy

logger = logging.getLogger(__name__)


@contextmanager
def isolated(message: str, *arguments: object) -> Iterator[None]:
    """Log and suppress errors in the block. Re-raise overload and outages, which are site-wide."""
    try:
        yield
    except Exception as error:
        if isinstance(error, Busy) or is_outage(error):
            raise
        counters.JOB_FAILURES.inc()
        logger.exception(message, *arguments)
