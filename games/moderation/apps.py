from django.apps import AppConfig
from django.contrib.admin import apps as admin


class ModerationConfig(AppConfig):
    name = "games.moderation"


class PanelConfig(admin.SimpleAdminConfig):
    """Nothing is discovered, so no other app's models (groups, OTP devices) enter the panel."""

    default = False
    default_site = "games.moderation.panel.site.Panel"
