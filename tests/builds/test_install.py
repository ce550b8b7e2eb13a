"""Installing as users do, into bare environments outside the checkout."""

import shutil
import subprocess
import sys
import zipfile

import pytest

import pyvt
from pyvt._extras import EXTRAS

pytestmark = pytest.mark.slow

TRY_EXTRA = """
import sys, pyvt._extras
try:
    print("imported", pyvt._extras.import_extra(*sys.argv[1:]).__name__)
except pyvt.MissingExtraError as error:
    print(error)
"""


@pytest.fixture(scope="module")
def wheel(run, checkout):
    run(sys.executable, "-m", "build", cwd=checkout)  # The sdist, and the wheel from the sdist.
    [built] = checkout.glob("dist/*.whl")
    return built


@pytest.fixture
def install(run, tmp_path):
    """Installs into a new environment with current setuptools, and gives its programs' folder."""

    def install(requirement, python=sys.executable):
        run(python, "-m", "venv", tmp_path / "env")
        run(tmp_path / "env/bin/pip", "install", "--upgrade", "setuptools", requirement)
        return tmp_path / "env/bin"

    yield install
    shutil.rmtree(tmp_path / "env", ignore_errors=True)


def test_the_wheel_holds_what_users_need(wheel, checkout):
    assert "-cp311-abi3-" in wheel.name
    with zipfile.ZipFile(wheel) as archive:
        sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
    sources = (path for path in checkout.glob("pyvt/**/*") if path.is_file())
    assert {path.relative_to(checkout).as_posix() for path in sources} <= sizes.keys()
    assert 0 < sum(size for name, size in sizes.items() if name.startswith("pyvt/demo/")) < 1.5e6


@pytest.mark.parametrize("python", ["python3.11", "python3.12", "python3.13"])
def test_the_one_wheel_runs_the_demo(run, install, wheel, tmp_path, python):
    if not shutil.which(python) or subprocess.run([python, "--version"]).returncode:
        pytest.skip(f"needs {python} on the PATH")
    run(install(wheel, python) / "pyvt", "demo", cwd=tmp_path)
    assert len(list(tmp_path.glob("pyvt-demo/*.wav"))) == 3


def test_a_c_program_built_against_the_wheel_converts_speech(
    run, install, wheel, c_host, voice, voice_file, sentence, tmp_path
):
    code = "import pyvt; print(pyvt.get_include()); print(pyvt.get_library())"
    include, library = run(install(wheel) / "python", "-c", code, cwd=tmp_path).splitlines()
    assert library.startswith(str(tmp_path))
    made = c_host(include, library)(voice_file, sentence.alice, sentence.sample_rate)
    expected = pyvt.Convert(voice)(sentence.alice, sentence.sample_rate, latency_ms=40)
    assert made.tobytes() == expected.tobytes()


def test_a_git_url_installs(run, install, checkout, tmp_path):
    git = ["git", "-C", checkout, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in ["init"], ["add", "."], ["commit", "--message", "test"]:
        run(*git, *command)
    run(install(f"git+{checkout.as_uri()}") / "pyvt", "demo", cwd=tmp_path)
    assert len(list(tmp_path.glob("pyvt-demo/*.wav"))) == 3


def test_each_extra_is_named_when_missing_and_works_when_installed(run, install, wheel, tmp_path):
    programs = install(wheel)
    for extra, module in EXTRAS.items():
        attempt = [programs / "python", "-c", TRY_EXTRA, module, extra]
        assert f'pip install ".[{extra}]"' in run(*attempt, cwd=tmp_path)
        run(programs / "pip", "install", f"{wheel}[{extra}]")
        assert f"imported {module}" in run(*attempt, cwd=tmp_path)
