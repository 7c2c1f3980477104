from django.urls import path

from tongist.accounts.api import views

urlpatterns = [
    path("signup/", views.SignUpView.as_view()),
    path("login/", views.LogInView.as_view()),
    path("password-reset/", views.ResetRequestView.as_view()),
    path("password-reset/confirm/", views.NewPasswordView.as_view()),
    path("me/", views.MeView.as_view()),
    path("tokens/", views.TokensView.as_view()),
    path("tokens/<uuid:id>/", views.TokenView.as_view()),
]
