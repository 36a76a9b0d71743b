import pytest

from onprompt.reading import read_essays
from tests.onprompt.reading.builders import fill, zipped


@pytest.fixture
def read(tmp_path):
    def one(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        (essay,) = read_essays([tmp_path / name])
        return essay

    return one


@pytest.fixture
def saved(tmp_path):
    def save(content, name="table.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(content.encode(encoding))
        return tmp_path / name

    return save


@pytest.fixture(params=["folder", "zip"])
def handed_in(request, tmp_path):
    def read(files, **options):
        if request.param == "folder":
            return list(read_essays([fill(tmp_path, files)], **options))
        return list(read_essays([fill(tmp_path, {"all.ZIP": zipped(files)}) / "all.ZIP"], **options))

    return read
