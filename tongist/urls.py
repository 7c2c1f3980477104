from django.contrib import admin
from django.urls import include, path

from tongist.accounts.web import urls as account_urls
from tongist.core.http.language import catalogue
from tongist.monitoring.views import healthz, metrics, readyz
from tournaments.web.demo import take_seat
from tournaments.web.home import home

# The home page knows every app, so the highest one draws it. The lower ones lead to it by this name.
account_pages = [path("", home, name="home"), *account_urls.urlpatterns]

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("readyz", readyz, name="readyz"),
    path("metrics", metrics, name="metrics"),
    path("words/<slug:code>.js", catalogue, name="catalogue"),
    path("demo/", take_seat, name="demo_seat"),
    path("admin/", admin.site.urls),
    path("api/v1/", include("tongist.core.api.urls")),
    path("api/v1/", include("tongist.accounts.api.urls")),
    path("api/v1/", include("games.api.urls")),
    path("api/v1/", include("tournaments.api.urls")),
    path("", include("games.web.urls")),
    path("", include("tournaments.web.public_urls")),
    path("", include("tournaments.web.urls")),
    path("", include((account_pages, "accounts"))),
]

handler400 = "tongist.core.api.errors.handler400"
handler403 = "tongist.core.api.errors.handler403"
handler404 = "tongist.core.api.errors.handler404"
handler500 = "tongist.core.api.errors.handler500"
