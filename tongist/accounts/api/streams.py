from django.http import StreamingHttpResponse
from rest_framework.views import APIView

from tongist.accounts.api.authentication import viewer_of
from tongist.accounts.models import Token
from tongist.accounts.services import logins
from tongist.core.streams.feeds import Feed, Subject
from tongist.core.streams.responses import StreamNegotiation, stream_response


class StreamView(APIView):
    """A route whose answer is a stream, which lasts only as long as the caller's token or session."""

    content_negotiation_class = StreamNegotiation

    def stream(self, feed: Feed) -> StreamingHttpResponse:
        return stream_response(self.request, feed, self._login())

    def _login(self) -> Subject | None:
        if isinstance(self.request.auth, Token):
            return logins.token_login(self.request.auth)
        viewer = viewer_of(self.request)
        return (
            None if viewer is None else logins.session_login(viewer, self.request.session.session_key or "")
        )
