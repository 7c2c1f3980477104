"""Generated requests, valid and not, get no 5xx and no answer outside the OpenAPI document.

For a deeper run: FUZZ_EXAMPLES=100 FUZZ_SEED=2 pytest tests/limits/test_schemathesis.py
"""

import os
from collections import defaultdict

import hypothesis
import pytest
import schemathesis
from django.core import signals
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.limits.league import API, undone

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 6))
SEED = int(os.environ.get("FUZZ_SEED", 1))
CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
NAMES = {"player": "rex", "account": "p03", "referee": "rex", "joining": "rex", "players": ["p01", "p02"]}


@pytest.fixture
def schema(league):
    """Served over WSGI, where a stream ends with the frames that it has so far."""
    ends = (signals.request_started, signals.request_finished)
    for signal in ends:  # As Django's test client does, to keep the test's transaction.
        signal.disconnect(close_old_connections)
    yield schemathesis.openapi.from_wsgi(f"{API}schema/", get_wsgi_application())
    for signal in ends:
        signal.connect(close_old_connections)


def aim(case, ids):
    """Puts rows that exist in the place of generated ids and names."""
    for name in case.path_parameters or {}:
        if name in ids or name == "username":
            case.path_parameters[name] = ids.get(name, "p01")
    if isinstance(case.body, dict):
        real = {
            name: ids[name] for name in ("entry", "first", "second", "league", "division", "dispute")
        } | NAMES
        case.body |= {
            name: real[name] for name in case.body if type(case.body[name]) is type(real.get(name, ...))
        }


def fuzz(operation, league, statuses):
    modes = [operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]

    @hypothesis.seed(SEED)
    @hypothesis.settings(
        max_examples=EXAMPLES,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(hypothesis.strategies.one_of(modes))
    def send(case):
        aim(case, league.ids_for(operation.path))
        with undone():
            # Over WSGI, Schemathesis asks for gzip and does not unpack it.
            response = case.call(headers=league.headers_for(operation.path) | {"Accept-Encoding": "identity"})
        statuses.add(response.status_code)
        case.validate_response(response, checks=CHECKS)

    send()


@pytest.mark.slow
def test_every_operation_answers_within_the_document(schema, league):
    statuses, failures = defaultdict(set), []
    for result in schema.get_all_operations():
        operation = result.ok()
        try:
            fuzz(operation, league, statuses[operation.label])
        except (Exception, schemathesis.errors.FailureGroup) as failure:
            failures.append(f"{operation.label}: {failure}")
    assert not failures, "\n\n".join(failures)
    assert not [label for label, seen in statuses.items() if seen <= {404}]
    refused = {label: seen for label, seen in statuses.items() if min(seen) >= 400}
    assert len(refused) < len(statuses) / 3, f"Too few requests get as far as the services: {refused}"
