"""What uvicorn runs. Routes that must not hold a thread, such as streams, belong in front of Django here."""

import os

from a2wsgi.asgi_typing import Receive, Scope, Send
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tongist.settings")
django_handler = get_wsgi_application()

# These need Django to be set up.
from tongist.core.serving.bridge import WSGIBridge  # noqa: E402
from tongist.core.serving.lifespan import lifespan  # noqa: E402

django = WSGIBridge(django_handler)


async def application(scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] == "lifespan":
        await lifespan(receive, send)
    elif scope["type"] == "http":
        await django(scope, receive, send)
