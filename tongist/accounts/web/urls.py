from django.urls import path

from tongist.accounts.web import mail, views

app_name = "accounts"
urlpatterns = [
    path("", views.home, name="home"),
    path("login/", views.LogInView.as_view(), name="login"),
    path("logout/", views.LogOutView.as_view(), name="logout"),
    path("welcome/", views.welcome, name="welcome"),
    path("password-reset/", mail.reset_password, name="reset_password"),
    path("mail/", mail.choose_mail, name="mail"),
    path("mail/stop/", mail.unsubscribe, name="unsubscribe"),
]
