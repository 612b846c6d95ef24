import pytest

from tests.environments.shop import Shop


@pytest.fixture(scope="session")
def new_shop(new_consumer):
    return lambda engine="duckdb", **options: Shop(new_consumer(engine), **options)
