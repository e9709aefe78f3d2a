from django.apps import AppConfig
from django.contrib.admin import apps as admin


class ModerationConfig(AppConfig):
    name = "games.moderation"


class PanelConfig(admin.SimpleAdminConfig):
    """The admin without autodiscovery, which keeps other apps' models out of the panel."""

    default = False
    default_site = "games.moderation.panel.site.Panel"
