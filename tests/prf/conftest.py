import pytest

from indexes.store.index import open_index


@pytest.fixture(scope="session")
def index(sample_index):
    return open_index(sample_index)
