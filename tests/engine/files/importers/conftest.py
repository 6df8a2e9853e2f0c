import pytest

from tests.engine.files.importers.maps import Imported, written


@pytest.fixture
def imported(tmp_path):
    return lambda content, name="map.json", scene=None: Imported(written(tmp_path, content, name), scene)
