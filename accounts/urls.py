from django.urls import path

from accounts import views

app_name = "accounts"
urlpatterns = [
    path("register/", views.register, name="register"),
    path("login/", views.login, name="login"),
    path("logout/", views.logout, name="logout"),
    path("recover/", views.recover, name="recover"),
    path("password/", views.change_password, name="change_password"),
    path("recovery-code/", views.new_recovery_code, name="new_recovery_code"),
    path("switch/", views.switch, name="switch"),
    path("block/<int:user_id>/", views.block, {"blocked": True}, name="block"),
    path("unblock/<int:user_id>/", views.block, {"blocked": False}, name="unblock"),
]
