"""Runs the web server and, with no Redis, the worker and scheduler beside it."""

from tongist.core.serving.server import serve

__all__ = ["serve"]
