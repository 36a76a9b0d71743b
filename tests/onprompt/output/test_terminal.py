from onprompt.output.tables import write_table
from onprompt.output.terminal import shown


def test_escape_codes_are_spelt_out_and_lines_are_kept():
    assert shown("a\x1b[2J\x9b\rb\r\n\tŁ") == "a\\x1b[2J\\x9b\\rb\r\n\tŁ"


def test_no_escape_code_in_a_name_or_cell_reaches_the_terminal(cli, sample_index, tmp_path):
    (tmp_path / "\x1b[2Ja.txt").write_text("Cars are loud.")
    scored = cli("score", tmp_path, "--prompt", "cars", "--fast", "--index", sample_index)
    refused = cli("score", tmp_path / "\x1b[2Jb.txt", "--prompt", "cars", "--index", sample_index)
    assert "[2Ja" in scored.stdout
    assert "[2Jb" in refused.stderr
    assert "\x1b" not in scored.stdout + scored.stderr + refused.stderr


def test_any_letter_can_be_printed_to_a_windows_pipe(cli, sample_index):
    done = cli("expand", "Łódź cars", "--index", sample_index, env={"PYTHONIOENCODING": "cp1252"})
    assert done.returncode == 0, done.stderr
    assert "łodz" in done.stdout


def test_a_right_to_left_name_reaches_a_program_as_it_was_given(capsys):
    name = "\u202bנועה\u202c"
    write_table(None, ["student"], [[name]])
    assert capsys.readouterr().out == f"student\r\n{name}\r\n"
    assert shown(name) == "\\u202bנועה\\u202c"
