import json
import shutil

from indexes.lucene.jvm import anserini_jar
from indexes.store.index import open_index


def test_index_reports_what_it_left_out_and_java_says_nothing(cli, sample, tmp_path):
    source, location = tmp_path / "cut.jsonl", tmp_path / "index"
    source.write_bytes(b'{"text": oops}\n' + (sample / "articles.jsonl").read_bytes().rstrip()[:-20])

    refused = cli("index", source, "--index", location)
    assert refused.returncode == 2
    assert "cut.jsonl stopped after 60 records" in refused.stderr
    assert "no index" in cli("info", "--index", location).stderr

    result = cli("index", source, "--index", location, "--allow-partial", env={"JAVA_TOOL_OPTIONS": "-Dx=y"})
    assert (result.returncode, result.stdout) == (0, "")
    for message in ("cut short", "line 1: bad JSON", "malformed (1)", "Indexed 59 articles"):
        assert message in result.stderr
    for chatter in ("Picked up", "lucene", "anserini", "WARN", "INFO"):
        assert chatter not in result.stderr
    assert "cut short" in cli("info", "--index", location).stdout


def test_info_describes_the_index_and_its_store(cli, sample_index, tmp_path):
    index = open_index(shutil.copytree(sample_index, tmp_path / "index"))
    index.store("notes").write_bytes(b"12345")
    facts = json.loads(cli("info", "--json", "--check", env={"ONPROMPT_INDEX": str(index.location)}).stdout)
    assert (facts["documents"], facts["m_c"]) == (60, index.manifest.m_c)
    assert {"name": "notes", "bytes": 5} in facts["store"]


def test_a_foreign_folder_name_works_under_the_c_locale(cli, sample, tmp_path):
    """Lucene's jar is in that folder too, as when it is the user's home."""
    home = tmp_path / "Zoë"
    (home / "pyserini").mkdir(parents=True)
    for path in anserini_jar().parents[2].glob("*.py"):
        shutil.copy(path, home / "pyserini")
    (home / "pyserini/resources/jars").mkdir(parents=True)
    shutil.copy(anserini_jar(), home / "pyserini/resources/jars")
    env = {
        "LC_ALL": "C",
        "PYTHONPATH": str(home),
        "JVM_PATH": "another Java",
        "ONPROMPT_INDEX": str(home / "index"),
    }
    built = cli("index", shutil.copy(sample / "articles.jsonl", home), env=env)
    assert built.returncode == 0, built.stderr
    assert "Public transport" in cli("expand", "Should cars be banned from cities?", env=env).stdout
