import pytest


@pytest.fixture
def saved(tmp_path):
    def saved(content):
        (path := tmp_path / "log").write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return saved


@pytest.fixture
def cage(floor):
    floor.start_cage()
    return floor
