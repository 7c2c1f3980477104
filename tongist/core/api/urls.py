from django.urls import path, re_path
from django.views.generic import TemplateView

from tongist.core.api.errors import missing_slash
from tongist.core.api.views import KeysView, SchemaView

urlpatterns = [
    path("keys/", KeysView.as_view(), name="keys"),
    path("schema/", SchemaView.as_view(), name="api-schema"),
    path("docs/", TemplateView.as_view(template_name="core/api_docs.html"), name="api-docs"),
    re_path(r"[^/]\Z", missing_slash),
]
