import json
import subprocess
import sys

from app.cli import main
from benchmarks.painted_maps import painted_map


def test_trace_writes_the_examples_with_what_it_finds_and_replaces_no_file(tmp_path, capsys):
    raw, examples = painted_map("blue"), [{"points": [[2, 1], [5, 1]]}, {"points": [[1, 2], [1, 5]]}]
    source, output = tmp_path / "in.json", tmp_path / "out.json"
    source.write_text(json.dumps(raw.document | {"walls": examples}))
    (tmp_path / "map.jpg").write_bytes(raw.pictures["map.jpg"])
    assert main(["trace", str(source), "-o", str(output)]) == 0
    walls = json.loads(output.read_text())["walls"]
    assert walls[:2] == examples and any([3, 10] in wall["points"] for wall in walls)
    assert main(["trace", str(source), "-o", str(output)]) == 1
    assert main(["trace", str(source), "-o", str(source), "--force"]) == 1
    errors = capsys.readouterr().err
    assert "exists already" in errors and "read from this file" in errors


def test_the_editor_s_tools_load_none_of_the_libraries_that_tracing_needs():
    code = "import sys, app.editor.tools; sys.exit(bool({'scipy', 'sklearn'} & {*sys.modules}))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
