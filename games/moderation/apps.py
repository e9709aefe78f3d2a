from django.apps import AppConfig
from django.contrib.admin import apps as admin


class ModerationConfig(AppConfig):
    name = "games.moderation"


class PanelConfig(admin.AdminConfig):
    default = False
