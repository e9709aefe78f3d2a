"""For the servers that tests start: the site's own settings, with every answer looked at."""

from khouki_site.settings import *  # noqa: F403
from khouki_site.settings import MIDDLEWARE
from tests.answers import watch_answers

watch_answers(MIDDLEWARE)
