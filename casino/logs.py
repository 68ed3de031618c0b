"""Log lines are JSON objects, one to a line."""

import json
import logging
import traceback
from datetime import UTC, datetime


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": record.getMessage(),
            **getattr(record, "facts", {}),
        }
        if record.exc_info and (error := record.exc_info[1]):
            # Never the error's own text: PostgreSQL quotes whole rows in it, and a row may hold a deck.
            if record.name == "celery.app.trace":  # whose message quotes it
                line["message"] = f"The job {getattr(record, 'data', {}).get('name')} failed."
            line["error"] = type(error).__name__
            line["traceback"] = [
                f"{at.filename}:{at.lineno} {at.name}" for at in traceback.extract_tb(error.__traceback__)
            ]
        return json.dumps(line, ensure_ascii=False, default=str)
