from django.conf import settings
from django.http import HttpRequest


def is_over_the_limit(request: HttpRequest) -> bool:
    """The server keeps only the start of such a body, in which Django would just find no file."""
    return int(request.META.get("CONTENT_LENGTH") or 0) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE
