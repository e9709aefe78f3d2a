from khouki_site.settings import *  # noqa: F403
from khouki_site.settings import INSTALLED_APPS

INSTALLED_APPS.append("tests.next_release")
