import asyncio
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

from tests.process import ROOT


@pytest.fixture(scope="session")
def offline(tmp_path_factory):
    """Here pip downloads nothing, and Python finds the dependencies but not the checkout."""
    libraries = tmp_path_factory.mktemp("libraries")
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if "qingyu" not in entry.name and entry.suffix != ".pth":
            (libraries / entry.name).symlink_to(entry)
    return {
        "PATH": os.environ["PATH"],
        "HOME": str(tmp_path_factory.mktemp("home")),
        "PYTHONPATH": str(libraries),
        "PIP_NO_INDEX": "1",
        "PIP_NO_DEPS": "1",
        "PIP_NO_BUILD_ISOLATION": "0",  # pip reads this one inverted
        "PIP_NO_COMPILE": "0",
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    }


@pytest.fixture(scope="session")
def source(tmp_path_factory):
    """A git repository of what a commit of this checkout would hold."""
    folder = tmp_path_factory.mktemp("source")
    for name in ("agent", "bots", "deploy"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "requirements.lock", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    identity = ("-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "core.compression=0")
    for command in (("init",), ("add", "."), (*identity, "commit", "--message", "Copy")):
        subprocess.run(
            ["git", *command], cwd=folder, env={"PATH": os.environ["PATH"]}, check=True, capture_output=True
        )
    return folder


@pytest.fixture
def run(tmp_path):
    async def run(*command, env, cwd=tmp_path, typed="", code=0):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = await asyncio.create_subprocess_exec(*command, env=env, cwd=cwd, **pipes)
        output, errors = await process.communicate(typed.encode())
        assert process.returncode == code, (output + errors).decode()
        return (errors if code else output).decode()

    return run
