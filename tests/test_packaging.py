"""What pip installs is a whole, working product outside the checkout."""

import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from importlib import metadata
from pathlib import Path

import pytest

from tests.support.installation import Installation

PACKAGES = ("tongist", "games", "tournaments")
OFFLINE = ("--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir")


def run(*arguments, **options):
    subprocess.run([str(argument) for argument in arguments], check=True, **options)


def package_files(root):
    files = (path for package in PACKAGES for path in (root / package).rglob("*") if path.is_file())
    return {path.relative_to(root) for path in files if "__pycache__" not in path.parts}


@pytest.fixture
def source(tmp_path, pytestconfig):
    """A copy, so that uncommitted work is tested too."""
    copy = tmp_path / "source"
    for package in PACKAGES:
        litter = shutil.ignore_patterns("__pycache__", ".*")
        shutil.copytree(pytestconfig.rootpath / package, copy / package, ignore=litter)
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(pytestconfig.rootpath / name, copy)
    return copy


def as_wheel(source):
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, "--wheel-dir", source / "dist", source)
    return next((source / "dist").glob("*.whl"))


def as_git_url(source):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    git = ("git", "-C", source, "-c", "user.name=Test", "-c", "user.email=test@example.org")
    run(*git, "init", "--quiet")
    run(*git, "add", ".")
    run(*git, "commit", "--quiet", "--no-gpg-sign", "--no-verify", "--message", "Everything")
    return f"git+{source.as_uri()}"


def lend_runtime_dependencies(site_packages, requirements):
    """Only those, so that a need which the development tools happen to meet is noticed."""
    pinned = set(re.findall(r"^([\w.-]+)==", requirements.read_text(), re.MULTILINE))
    for distribution in metadata.distributions():
        if re.sub(r"[_.]", "-", distribution.name.lower()) in pinned:
            for top in {file.parts[0] for file in distribution.files} - {"..", "__pycache__"}:
                if not (site_packages / top).exists():
                    (site_packages / top).symlink_to(distribution.locate_file(top))


@pytest.mark.parametrize("package", [as_wheel, as_git_url])
def test_the_installed_command_serves(package, source, tmp_path, pytestconfig):
    environment = tmp_path / "environment"
    venv.create(environment, symlinks=True)
    site_packages = Path(sysconfig.get_path("purelib", "venv", {"base": environment}))
    # Lends pip and hatchling. The checkout stays out of reach, as .pth files in that folder are not read.
    build_tools, python = site_packages / "build-tools.pth", environment / "bin" / "python"
    build_tools.write_text(sysconfig.get_path("purelib"))
    run(python, "-m", "pip", "install", *OFFLINE, "--ignore-installed", package(source), cwd=tmp_path)
    build_tools.unlink()
    lend_runtime_dependencies(site_packages, pytestconfig.rootpath / "requirements.txt")
    run(python, "-c", "import kombu.transport.redis, psycopg", cwd=tmp_path)
    assert package_files(site_packages) == package_files(source)

    with Installation(tmp_path, program=[environment / "bin" / "tongist"]) as installation:
        _, token = installation.command("adduser", "ada").split()
        with installation.start().client(token) as client:
            for path in ("/api/v1/me/", "/login/", "/api/v1/docs/", "/static/admin/css/base.css"):
                assert client.get(path).status_code == 200, path
            for code, words in (("es", "Página no encontrada"), ("fil", "Hindi makita ang pahina")):
                assert words in client.get("/nothing/", headers={"Accept-Language": code}).text
