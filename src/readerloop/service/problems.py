"""How a failure becomes a reply."""

import logging
import traceback

from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse

from readerloop.core.errors import ConflictError, InputError, ServerError
from readerloop.core.text import printable

RETRY_SECONDS = 1
_log = logging.getLogger(__name__)


def problem(error: BaseException) -> JSONResponse:
    """The reply for any error. Its message is never logged, since it may quote a reader."""
    match error:
        case HTTPException():
            return JSONResponse({"detail": printable(error.detail)}, error.status_code, error.headers)
        case InputError():
            status = 409 if isinstance(error, ConflictError) else 422
            return JSONResponse({"detail": printable(str(error))}, status)
        case ServerError():
            return JSONResponse({"detail": printable(str(error))}, 503, {"Retry-After": str(RETRY_SECONDS)})
    _log.error("%s at\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
    return JSONResponse({"detail": "readerloop failed through a fault of its own. Its log says where."}, 500)
