import pytest

import costsim


@pytest.fixture
def plain():
    """Run kernels as Python, so that a test compiles nothing."""
    with costsim.plain_python():
        yield
