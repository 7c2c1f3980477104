from django.urls import path, re_path

from tongist.core.api.errors import missing_slash
from tongist.core.api.views import DocsView, KeysView, SchemaView

urlpatterns = [
    path("keys/", KeysView.as_view(), name="keys"),
    path("schema/", SchemaView.as_view(), name="api-schema"),
    path("docs/", DocsView.as_view(), name="api-docs"),
    re_path(r"[^/]\Z", missing_slash),
]
