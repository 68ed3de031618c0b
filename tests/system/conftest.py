import pytest

from tests.support.processes import Casino


@pytest.fixture
def casino_in(tmp_path):
    casinos = []

    def casino_in(name="casino", **settings):
        casinos.append(Casino(tmp_path / name, **settings))
        return casinos[-1]

    yield casino_in
    for casino in reversed(casinos):
        casino.down()


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    """One furnished casino, up for a whole file of tests."""
    casino = Casino(tmp_path_factory.mktemp("running") / "casino").furnish()
    try:
        yield casino.up()
    finally:
        casino.down()
