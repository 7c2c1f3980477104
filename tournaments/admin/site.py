from typing import Any

from django.contrib import admin
from django.urls import include, path


class Desk(admin.AdminSite):
    enable_nav_sidebar = False

    def get_urls(self) -> list[Any]:
        from tournaments.admin.urls import urlpatterns  # The pages import the site.

        pages = [
            path(str(page.pattern), self.admin_view(page.callback), page.default_args, page.name)
            for page in urlpatterns
        ]
        return [path("tournaments/", include(pages)), *super().get_urls()]
