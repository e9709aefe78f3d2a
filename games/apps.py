from django.apps import AppConfig


class GamesConfig(AppConfig):
    name = "games"

    def ready(self) -> None:
        from accounts.signals import appearance_changed
        from games.services.changes import redraw_matches_of

        appearance_changed.connect(redraw_matches_of)
