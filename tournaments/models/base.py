import uuid
from typing import Any, Self, TypeVar

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

M_co = TypeVar("M_co", bound=models.Model, covariant=True)


class Identified(models.Model):
    """A row whose id is shown to users, and so must not be guessable."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)

    class Meta:
        abstract = True


def between(lowest: int, highest: int) -> list[Any]:
    return [MinValueValidator(lowest), MaxValueValidator(highest)]


class InStage(models.QuerySet[M_co]):
    """For a model whose `STAGE` is the path to its stage."""

    def with_stage(self) -> Self:
        """Joins the stage, but not its `field`, which lists every entry and would come with each row."""
        path = getattr(self.model, "STAGE")  # noqa: B009
        return self.select_related(path).defer(f"{path}__field")
