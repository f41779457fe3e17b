import pytest

import costsim


@pytest.fixture
def read(tmp_path):
    """Load text or bytes from a file of the given name."""

    def load(content, name="data.dat", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return costsim.load(path, **options)

    return load
