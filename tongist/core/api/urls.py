from django.urls import re_path

from tongist.core.api.errors import missing_slash

urlpatterns = [re_path(r"[^/]\Z", missing_slash)]
