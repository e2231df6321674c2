import subprocess
import sys
import zipfile

from tests.support.needs import ROOT


def test_the_wheel_holds_every_source_file_and_runs_alone(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path)
        files = [path for path in (ROOT / "src").rglob("*") if path.is_file() and path.suffix != ".pyc"]
        assert {path.relative_to(ROOT / "src").as_posix() for path in files} <= set(wheel.namelist())
    program = (
        "import stoic, stoic.testing as t\n"
        "print(stoic.__file__, stoic.Agent(t.ScriptedModel('Hi')).run_sync('Go').text)"
    )
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == f"{tmp_path / 'stoic/__init__.py'} Hi\n"
