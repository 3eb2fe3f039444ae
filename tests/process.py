"""The real `qingyu` process, with a clean environment and no way off this machine."""

import asyncio
import os
import signal
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent

_PROGRAM = """
import sys
from datetime import datetime
from tests.loopback import refuse_other_addresses
refuse_other_addresses()
from bots.cli import main
now, *arguments = sys.argv[1:]
sys.exit(main(arguments, lambda: datetime.fromisoformat(now)) if now else main(arguments))
"""


class Qingyu:
    """`async with Qingyu(folder, settings) as bot:` starts `qingyu run`, and leaves nothing running.

    `settings` are environment variables. With `now`, the process's clock stands still at that instant.
    Another `program` gets that instant, or an empty string, before its arguments.
    Each start shares the state in `folder / "state"` and appends to `output`.
    """

    def __init__(self, folder, settings, *, arguments=("run",), now=None, program=_PROGRAM):
        self.folder = Path(folder)
        self.state = self.folder / "state"
        self.settings = dict(settings)
        self.arguments = arguments
        self.now = now
        self.program = program
        self._log = self.folder / "qingyu.log"
        self._process = None

    @property
    def output(self):
        """Standard output and standard error."""
        return self._log.read_text(encoding="utf-8")

    @property
    def pid(self):
        return self._process.pid

    async def start(self):
        environment = {
            "PATH": os.defpath,
            "HOME": str(self.folder),
            "TZ": "UTC",
            "PYTHONPATH": str(ROOT),
            "PYTHONUNBUFFERED": "1",
            "PYTHONUTF8": "1",
            "QINGYU_STATE_DIR": str(self.state),
        }
        now = self.now.isoformat() if self.now else ""
        with self._log.open("ab") as log:
            self._process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-c", self.program, now, *self.arguments),
                cwd=self.folder,
                env=environment | self.settings,
                stdin=asyncio.subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    async def exited(self):
        """Wait for the exit code."""
        return await asyncio.wait_for(self._process.wait(), 60)

    async def stop(self, signal_number=signal.SIGTERM):
        if self._process.returncode is None:
            self._process.send_signal(signal_number)
        return await self.exited()

    async def kill(self):
        await self.stop(signal.SIGKILL)

    async def kill_and_restart(self):
        await self.kill()
        await self.start()

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, kind, error, traceback):
        await self.kill()
        if error:
            error.add_note(f"The process wrote:\n{self.output[-6000:]}")
