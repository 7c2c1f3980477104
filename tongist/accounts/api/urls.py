from django.urls import path

from tongist.accounts.api import own_data, views, ways_in

urlpatterns = [
    path("signup/", views.SignUpView.as_view()),
    path("login/", views.LogInView.as_view()),
    path("password-reset/", views.ResetRequestView.as_view()),
    path("password-reset/confirm/", views.NewPasswordView.as_view()),
    path("me/", views.MeView.as_view()),
    path("me/password/", ways_in.PasswordChangeView.as_view()),
    path("me/address/send-link/", ways_in.SendLinkView.as_view()),
    path("me/address/remove/", ways_in.RemoveAddressView.as_view()),
    path("address/confirm/", ways_in.ConfirmAddressView.as_view()),
    path("me/export/", own_data.ExportView.as_view()),
    path("me/erase/", own_data.EraseView.as_view()),
    path("tokens/", views.TokensView.as_view()),
    path("tokens/<uuid:id>/", views.TokenView.as_view()),
]
