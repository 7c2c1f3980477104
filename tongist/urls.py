from django.contrib import admin
from django.urls import include, path

from tongist.core.health import healthz

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("admin/", admin.site.urls),
    path("api/v1/", include("tongist.core.api.urls")),
    path("api/v1/", include("tongist.accounts.api.urls")),
    path("api/v1/", include("games.api.urls")),
    path("api/v1/", include("tournaments.api.urls")),
    path("games/", include("games.web.urls")),
    path("", include("tournaments.web.urls")),
    path("", include("tongist.accounts.web.urls")),
]

handler400 = "tongist.core.api.errors.handler400"
handler403 = "tongist.core.api.errors.handler403"
handler404 = "tongist.core.api.errors.handler404"
handler500 = "tongist.core.api.errors.handler500"
