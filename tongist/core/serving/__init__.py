"""Runs the web server and, with no Redis, the worker and scheduler beside it."""

from tongist.core.serving.server import Companion, serve

__all__ = ["Companion", "serve"]
