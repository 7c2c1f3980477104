import uuid
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models


class Identified(models.Model):
    """A row whose id is shown to users, and so must not be guessable."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)

    class Meta:
        abstract = True


def between(lowest: int, highest: int) -> list[Any]:
    return [MinValueValidator(lowest), MaxValueValidator(highest)]
