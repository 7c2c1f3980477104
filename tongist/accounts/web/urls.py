from django.urls import path

from tongist.accounts.web import address, mail, own, own_data, passwords, single_log_in, views

urlpatterns = [
    path("signup/", views.sign_up, name="sign_up"),
    path("details/", own.details, name="details"),
    path("details/password/", passwords.change, name="change_password"),
    path("details/address/", address.status, name="address"),
    path("details/address/remove/", address.remove, name="remove_address"),
    path("address/confirm/", address.confirm, name="confirm_address"),
    path("details/export/", own_data.download, name="export"),
    path("details/erase/", own_data.erase, name="erase"),
    path("tokens/", own.tokens, name="tokens"),
    path("tokens/<uuid:id>/revoke/", own.revoke_token, name="revoke_token"),
    path("login/", views.LogInView.as_view(), name="login"),
    path("sso/start/", single_log_in.start, name="sso_start"),
    path("sso/callback/", single_log_in.callback, name="sso_callback"),
    path("details/login/", single_log_in.manage, name="single_log_in"),
    path("logout/", views.LogOutView.as_view(), name="logout"),
    path("welcome/", passwords.welcome, name="welcome"),
    path("password-reset/", mail.reset_password, name="reset_password"),
    path("mail/", mail.choose_mail, name="mail"),
    path("mail/stop/", mail.unsubscribe, name="unsubscribe"),
]
