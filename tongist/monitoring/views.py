"""What probes and Prometheus ask. Most middleware is skipped, so these know no host, session or user."""

import hmac
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import generate_latest

from tongist.core.api.errors import OUTAGE_RETRY_SECONDS
from tongist.monitoring import readiness
from tongist.monitoring.scrape import InstallationCollector

PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8"


@never_cache
@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    """Says that this process answers. Restarting it would not mend a database, so that is not asked."""
    return JsonResponse({"status": "ok"})


@never_cache
@require_safe
def readyz(request: HttpRequest) -> HttpResponse:
    """Moves need only the database, so nothing else makes a process unready."""
    findings = readiness.check()
    if findings["status"] == "ready":
        return JsonResponse(findings)
    return JsonResponse(findings, status=503, headers={"Retry-After": str(OUTAGE_RETRY_SECONDS)})


@never_cache
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        return HttpResponse("Metrics are off. TONGIST_METRICS_TOKEN turns them on.\n", "text/plain", 404)
    scheme, _, token = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
    given = token.strip(" ").encode(errors="backslashreplace")
    if scheme.lower() != "bearer" or not hmac.compare_digest(given, settings.METRICS_TOKEN.encode()):
        advice = "Send TONGIST_METRICS_TOKEN in the header `Authorization: Bearer TOKEN`.\n"
        return HttpResponse(advice, "text/plain", 401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(generate_latest(InstallationCollector()), PROMETHEUS_TEXT)


PROBES: dict[str, Callable[[HttpRequest], HttpResponse]] = {
    "/healthz": healthz,
    "/readyz": readyz,
    "/metrics": metrics,
}
