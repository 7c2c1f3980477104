from django.urls import path

from tongist.accounts.web import views

app_name = "accounts"
urlpatterns = [
    path("", views.home, name="home"),
    path("login/", views.LogInView.as_view(), name="login"),
    path("logout/", views.LogOutView.as_view(), name="logout"),
    path("welcome/", views.welcome, name="welcome"),
]
