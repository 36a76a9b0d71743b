import subprocess
import sys

import pytest


def run_beside(folder, path):
    (folder / path).parent.mkdir(exist_ok=True)
    (folder / path).touch()
    (folder / "mine.py").write_text("from onprompt import Scorer")
    return subprocess.run([sys.executable, folder / "mine.py"], capture_output=True, text=True, check=False)


@pytest.mark.parametrize(("path", "name"), [("scoring.py", "my_scoring.py"), ("prf/__init__.py", "my_prf.")])
def test_a_users_module_that_hides_ours_is_named(tmp_path, path, name):
    assert f"Rename it, for example to {name}" in run_beside(tmp_path, path).stderr


def test_a_folder_of_indexes_hides_nothing(tmp_path):
    assert run_beside(tmp_path, "indexes/manifest.json").returncode == 0
