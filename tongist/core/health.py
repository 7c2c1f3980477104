from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe


@never_cache
@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    """Says that this process answers. Restarting it would not mend a database, so that is not asked."""
    return JsonResponse({"status": "ok"})
