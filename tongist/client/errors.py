import httpx


class TongistError(Exception):
    """Any failure of a call."""


class Unreachable(TongistError):
    """No answer came, however often the call was tried."""


class Refused(TongistError):
    """The server said no. `code` is for programs and `detail` for people."""

    def __init__(self, status: int, code: str, detail: str, field: str | None = None) -> None:
        super().__init__(status, code, detail, field)
        self.status, self.code, self.detail, self.field = status, code, detail, field

    def __str__(self) -> str:
        return f"{self.detail} ({self.code})"


class StaleView(Refused):
    """The game has moved on since the view that the move was chosen from."""


class IllegalMove(Refused):
    """The rules forbid the move."""


def error_in(answer: httpx.Response) -> TongistError:
    try:
        problem = answer.json()
        code, detail = problem["code"], problem["detail"]
    except (ValueError, KeyError, TypeError):
        return not_tongist(answer)
    kind = StaleView if code == "stale_seq" else IllegalMove if answer.status_code == 422 else Refused
    return kind(answer.status_code, code, detail, problem.get("field"))


def not_tongist(answer: httpx.Response) -> TongistError:
    if answer.has_redirect_location:
        return TongistError(f"{answer.url} has moved to {answer.headers['Location']}. Use the new address.")
    return TongistError(
        f"{answer.url} answered {answer.status_code}, but not as a Tongist server does. Check the address."
    )
