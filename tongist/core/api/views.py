from typing import Any

from django.http import HttpResponse
from django.template.loader import render_to_string
from drf_spectacular.renderers import OpenApiJsonRenderer, OpenApiJsonRenderer2, OpenApiYamlRenderer
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularAPIView
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import AllowAny
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from tongist.core.api.errors import PROBLEM_JSON
from tongist.core.api.renderers import JSONRenderer
from tongist.core.keys.signing import public_keys


class KeySerializer(serializers.Serializer[Any]):
    public_key = serializers.CharField(help_text="An Ed25519 public key, in hex.")
    current = serializers.BooleanField(help_text="Whether new receipts and records are signed with it.")


class KeysView(GenericAPIView[Any]):
    authentication_classes = []
    permission_classes = [AllowAny]

    @extend_schema(summary="List the keys that sign receipts and records", responses=KeySerializer(many=True))
    def get(self, request: Request) -> Response:
        keys: Any = [{"public_key": key, "current": index == 0} for index, key in enumerate(public_keys())]
        return self.get_paginated_response(self.paginate_queryset(keys))


class SchemaView(SpectacularAPIView):
    """JSON, unless the Accept header asks for YAML."""

    renderer_classes = [OpenApiJsonRenderer2, OpenApiJsonRenderer, OpenApiYamlRenderer]

    def finalize_response(self, request: Request, response: Response, *args: Any, **kwargs: Any) -> Response:
        response = super().finalize_response(request, response, *args, **kwargs)
        if response.content_type == PROBLEM_JSON:
            response.accepted_renderer = JSONRenderer()
        return response


class DocsView(APIView):
    """A page, but a DRF view so that its errors are problems like the rest of the API's."""

    authentication_classes = []
    permission_classes = [AllowAny]

    def perform_content_negotiation(self, request: Request, force: bool = False) -> tuple[BaseRenderer, str]:
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(exclude=True)
    def get(self, request: Request) -> HttpResponse:
        return HttpResponse(render_to_string("core/api_docs.html"))
