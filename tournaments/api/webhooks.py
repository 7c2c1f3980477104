"""A league's webhooks and their deliveries, which only its owners see."""

from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from tongist.core.api.serializers import StrictBooleanField, StrictCharField, StrictSerializer
from tournaments.api.resources import Resource
from tournaments.models import Delivery, Role, Webhook
from tournaments.services.webhooks import answers, managing

MOST_KINDS = 200


class WebhookFieldsSerializer(StrictSerializer):
    url = StrictCharField(required=False, help_text="A public address. It is never shown again.")
    name = StrictCharField(required=False, allow_blank=True, help_text="To tell it from the others.")
    kinds = s.ListField(
        child=StrictCharField(),
        required=False,
        max_length=MOST_KINDS,
        help_text="For `json`, types of the log's lines. For a chat, any of `seatings`, `results`, "
        "`standings` and `announcements`. With none, it gets all.",
    )
    language = StrictCharField(required=False, help_text="Of chat messages. By default, that of this answer.")


class NewWebhookSerializer(WebhookFieldsSerializer):
    url = StrictCharField(help_text="A public address. It is never shown again.")
    style = s.ChoiceField(Webhook.Style.values, required=False, help_text="By default, `json`.")  # type: ignore[assignment]


class WebhookChangeSerializer(WebhookFieldsSerializer):
    active = StrictBooleanField(required=False, help_text="Switched on, it goes on from where it stopped.")
    skip_missed = StrictBooleanField(required=False, help_text="Drops all that is waiting to be sent.")


class WebhookSerializer(s.Serializer[Any]):
    id = s.UUIDField()
    league = s.UUIDField(source="league_id")
    name = s.CharField(allow_blank=True)
    style = s.ChoiceField(Webhook.Style.values)  # type: ignore[assignment]
    host = s.CharField(help_text="All that is shown of its address.")
    kinds = s.ListField(child=s.CharField())
    language = s.CharField()
    active = s.BooleanField()
    off_reason = s.CharField(allow_blank=True, help_text="`owner`, `failing` or `gone`, once it is off.")
    failing_since = s.DateTimeField(allow_null=True)
    retry_at = s.DateTimeField(allow_null=True)
    created_at = s.DateTimeField()


class WebhookWithSecretSerializer(WebhookSerializer):
    secret = s.CharField(help_text="It signs each delivery, and is shown only now.")


class DeliverySerializer(s.Serializer[Any]):
    id = s.UUIDField(help_text="The `webhook-id`.")
    kind = s.CharField(help_text="One of the webhook's kinds, or `test`.")
    tournament = s.UUIDField(source="tournament_id", allow_null=True)
    seq = s.IntegerField(allow_null=True)
    status = s.CharField(help_text="`waiting`, `delivered` or `failed`.")
    attempts = s.IntegerField()
    at = s.DateTimeField(help_text="Of the last attempt.")
    http_status = s.IntegerField(allow_null=True)
    error = s.CharField(allow_blank=True, help_text="A code, if the last attempt failed.")
    detail = s.SerializerMethodField(help_text="The same in words.")

    def get_detail(self, delivery: Delivery) -> str:
        return answers.in_words(delivery)


class WebhooksView(Resource):
    @extend_schema(
        summary="List the webhooks",
        operation_id="leagues_webhooks_list",
        responses=WebhookSerializer(many=True),
    )
    def get(self, request: Request, id: UUID) -> Response:
        return self.listing(self.league(id, Role.OWNER).webhooks.all(), WebhookSerializer)

    @extend_schema(
        summary="Add a webhook", request=NewWebhookSerializer, responses={201: WebhookWithSecretSerializer}
    )
    def post(self, request: Request, id: UUID) -> Response:
        league = self.league(id, Role.OWNER)
        return _with_secret(managing.create(self.actor, league, **self.body(NewWebhookSerializer)), 201)


class OfWebhook(Resource):
    def find(self) -> Webhook:
        webhooks = self.league(self.kwargs["id"], Role.OWNER).webhooks
        return get_object_or_404(webhooks, id=self.kwargs["webhook"])


class WebhookView(OfWebhook):
    response_serializer = WebhookSerializer

    @extend_schema(summary="Read a webhook", responses=response_serializer)
    def get(self, request: Request, id: UUID, webhook: UUID) -> Response:
        return self.show(self.find())

    @extend_schema(summary="Change a webhook", request=WebhookChangeSerializer, responses=response_serializer)
    def patch(self, request: Request, id: UUID, webhook: UUID) -> Response:
        return self.show(managing.change(self.actor, self.find(), **self.body(WebhookChangeSerializer)))

    @extend_schema(summary="Delete a webhook", responses={204: None})
    def delete(self, request: Request, id: UUID, webhook: UUID) -> Response:
        managing.remove(self.actor, self.find())
        return Response(status=204)


class SecretView(OfWebhook):
    @extend_schema(summary="Replace a webhook's secret", request=None, responses=WebhookWithSecretSerializer)
    def post(self, request: Request, id: UUID, webhook: UUID) -> Response:
        found = self.find()
        self.body(StrictSerializer)
        return _with_secret(managing.replace_secret(self.actor, found), 200)


class TestView(OfWebhook):
    response_serializer = DeliverySerializer

    @extend_schema(summary="Send a test to a webhook", request=None, responses={202: response_serializer})
    def post(self, request: Request, id: UUID, webhook: UUID) -> Response:
        found = self.find()
        self.body(StrictSerializer)
        return self.show(managing.send_test(self.actor, found), 202)


class DeliveriesView(OfWebhook):
    @extend_schema(
        summary="List the recent deliveries, newest first", responses=DeliverySerializer(many=True)
    )
    def get(self, request: Request, id: UUID, webhook: UUID) -> Response:
        return self.listing(self.find().deliveries.all(), DeliverySerializer)


class ResendView(OfWebhook):
    response_serializer = DeliverySerializer

    @extend_schema(summary="Send a delivery again", request=None, responses={202: response_serializer})
    def post(self, request: Request, id: UUID, webhook: UUID, delivery: UUID) -> Response:
        found = self.find()
        self.body(StrictSerializer)
        return self.show(managing.send_again(self.actor, found, delivery), 202)


def _with_secret(webhook: Webhook, status: int) -> Response:
    return Response(WebhookWithSecretSerializer(webhook).data, status, headers={"Cache-Control": "no-store"})


ONE = "leagues/<uuid:id>/webhooks/<uuid:webhook>/"

urlpatterns = [
    path("leagues/<uuid:id>/webhooks/", WebhooksView.as_view()),
    path(ONE, WebhookView.as_view()),
    path(ONE + "secret/", SecretView.as_view()),
    path(ONE + "test/", TestView.as_view()),
    path(ONE + "deliveries/", DeliveriesView.as_view()),
    path(ONE + "deliveries/<uuid:delivery>/resend/", ResendView.as_view()),
]
