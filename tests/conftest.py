import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "costsim", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("costsim")


@pytest.fixture(scope="session")
def public_data():
    """The folder of public datasets and their answers."""
    if "COSTSIM_DATA" not in os.environ:
        pytest.skip("COSTSIM_DATA is not set")
    return Path(os.environ["COSTSIM_DATA"])


def pytest_configure():
    # A shell starts a background job with Ctrl-C ignored, and the tests that send it would never end.
    signal.signal(signal.SIGINT, signal.default_int_handler)
