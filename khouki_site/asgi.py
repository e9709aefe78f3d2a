import os

import django
from channels.routing import ProtocolTypeRouter, URLRouter
from channels.sessions import CookieMiddleware

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "khouki_site.settings")
django.setup(set_prefix=False)

from games.live.middleware import LaneAuthMiddleware, SameOriginOnly
from games.live.polling import UnchangedPolls
from khouki_site.jobs import with_jobs
from khouki_site.operations.handler import LaneHandler
from khouki_site.routing import websocket_urlpatterns
from khouki_site.static_files import with_static_files

router = ProtocolTypeRouter(
    {
        "http": with_static_files(UnchangedPolls(LaneHandler())),
        "websocket": SameOriginOnly(
            CookieMiddleware(LaneAuthMiddleware(URLRouter(websocket_urlpatterns)))
        ),
    }
)
application = with_jobs(router)
