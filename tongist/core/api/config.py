"""Settings for DRF and its OpenAPI generator. The settings module reads this, so it imports no Django."""

from typing import Any

REST_FRAMEWORK: dict[str, Any] = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        # First, so that a token's request never reads a session, and no credentials is a 401.
        "tongist.accounts.api.authentication.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["tongist.core.api.throttling.AccountThrottle"],
    "DEFAULT_PARSER_CLASSES": ["tongist.core.api.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["tongist.core.api.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "tongist.core.api.parsers.Negotiation",
    "DEFAULT_PAGINATION_CLASS": "tongist.core.api.pagination.Pagination",
    "DEFAULT_SCHEMA_CLASS": "tongist.core.api.schema.AutoSchema",
    # DRF's answer to OPTIONS describes serializers, which the OpenAPI document does better.
    "DEFAULT_METADATA_CLASS": None,
    "EXCEPTION_HANDLER": "tongist.core.api.errors.handle_exception",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
    "URL_FORMAT_OVERRIDE": None,
}

SPECTACULAR_SETTINGS: dict[str, Any] = {
    "TITLE": "Tongist",
    "VERSION": "1",
    "DESCRIPTION": (
        "Play games of Tongist and run tournaments.\n\n"
        "Get a token from `signup/` or `login/`, and send it as `Authorization: Bearer TOKEN`. "
        "This site's own pages use its session cookie instead, and send `X-CSRFToken` with every change. "
        "Every error is `application/problem+json`, with a stable `code` and a `detail` to act on. "
        "A refused request changes nothing."
    ),
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "COMPONENT_SPLIT_REQUEST": True,
    # Choices stay inline, so two fields that share a name, such as `status`, cannot collide.
    "POSTPROCESSING_HOOKS": [],
}
