"""The names by which streams are woken."""

from uuid import UUID


def tournament(id: UUID) -> str:
    return f"tournament:{id}"
