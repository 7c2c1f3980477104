from tests.core.api.helpers import fresh_rate_limits  # noqa: F401
