"""Log lines, as text or JSON. Each names the request or the task in which it was written."""

import json
import logging
from contextvars import ContextVar
from datetime import UTC, datetime

from celery import current_task

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


class JSONFormatter(logging.Formatter):
    """One object a line. Of a record's extras, only those under `fields` get out."""

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "pid": record.process,
            "message": record.getMessage(),
            **_origin(record),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return json.dumps(line, default=str)


class TextFormatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        origin = "".join(f" {name}={value}" for name, value in _origin(record).items())
        return f"{self.formatTime(record)} {record.levelname} {record.name}{origin}: {record.message}"


def _origin(record: logging.LogRecord) -> dict[str, str]:
    # Django logs a failed response once the middleware has returned, but it passes the request.
    if id_ := request_id.get() or getattr(getattr(record, "request", None), "id", None):
        return {"request_id": id_}
    if current_task and current_task.request.id:
        return {"task": current_task.name, "task_id": current_task.request.id}
    # Celery's own lines about a task, such as its arrival, are written outside it.
    about = getattr(record, "data", None)
    if record.name.startswith("celery.") and isinstance(about, dict) and {"name", "id"} <= about.keys():
        return {"task": about["name"], "task_id": about["id"]}
    return {}
