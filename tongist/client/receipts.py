"""A file of receipts: a JSON list, as `tongist verify --receipt` takes it."""

import json
import logging
import os
import threading
from pathlib import Path

from filelock import FileLock

from tongist.client.errors import TongistError
from tongist.client.shapes import Receipt

logger = logging.getLogger("tongist.client")

PATIENCE_SECONDS = 5


class ReceiptFile:
    """Adds to what the file holds. It is replaced in one step, so it is whole whenever the program dies."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).resolve()
        self._threads = threading.Lock()
        self._unsaved: list[Receipt] = []
        try:
            self._save()
        except (OSError, ValueError) as error:
            raise TongistError(f"Cannot keep receipts in {path}: {error}") from error

    def add(self, receipt: Receipt) -> None:
        """A full disk must not lose the game too, so what cannot be saved now goes with the next."""
        with self._threads:
            self._unsaved.append(receipt)
            try:
                self._save()
            except (OSError, ValueError) as error:
                logger.error("Cannot save the receipt %s in %s: %s", json.dumps(receipt), self.path, error)

    def _save(self) -> None:
        # Several bots may share a file.
        with FileLock(f"{self.path}.lock", timeout=PATIENCE_SECONDS):
            text, draft = json.dumps([*self._saved(), *self._unsaved]), Path(f"{self.path}.new")
            with draft.open("w", encoding="utf-8") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self.path)
        self._unsaved.clear()

    def _saved(self) -> list[object]:
        data = self.path.read_bytes() if self.path.exists() else b""
        saved = json.loads(data) if data.strip() else []
        if not isinstance(saved, list) or not all(
            isinstance(one, dict) and "signature" in one for one in saved
        ):
            raise ValueError("it holds something other than a list of receipts")
        return saved
