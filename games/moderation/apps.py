from django.apps import AppConfig
from django.contrib.admin import apps as admin


class ModerationConfig(AppConfig):
    name = "games.moderation"

    def ready(self) -> None:
        from django.contrib.auth.signals import user_logged_in

        from games.moderation.middleware import follow_the_browser

        user_logged_in.connect(follow_the_browser)


class PanelConfig(admin.SimpleAdminConfig):
    """Nothing is discovered, so no other app's models (groups, OTP devices) enter the panel."""

    default = False
    default_site = "games.moderation.panel.site.Panel"
