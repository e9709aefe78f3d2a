from django.apps import AppConfig


class GamesConfig(AppConfig):
    name = "games"

    def ready(self) -> None:
        from accounts.signals import appearance_changed, guest_signed_in
        from games.matches.changes import redraw_matches_of
        from games.matches.handovers import carry_seats

        appearance_changed.connect(redraw_matches_of)
        guest_signed_in.connect(carry_seats)
