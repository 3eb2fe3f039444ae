"""The graph's checkpointer: one checkpoint a chat, in a file of its own."""

import asyncio
import sqlite3
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import ChannelVersions, Checkpoint, CheckpointMetadata, CheckpointTuple
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver

from agent.chat import Chat
from agent.store.database import BUSY_SECONDS, Migrations, empty_log, make_erasable, open_database
from agent.store.transcript import Transcript

# The saver's own tables, with a list of `Turn` in the channel "turns". The saver made those of format 1.
MIGRATIONS: Migrations = (
    (),
    (
        """CREATE TABLE IF NOT EXISTS checkpoints (
            thread_id TEXT NOT NULL,
            checkpoint_ns TEXT NOT NULL DEFAULT '',
            checkpoint_id TEXT NOT NULL,
            parent_checkpoint_id TEXT,
            type TEXT,
            checkpoint BLOB,
            metadata BLOB,
            PRIMARY KEY (thread_id, checkpoint_ns, checkpoint_id)
        )""",
        make_erasable("checkpoints", "checkpoint"),
    ),
)

_READER_WAIT_SECONDS = 20
_RETRY_SECONDS = 0.05

# A trigger prunes in the statement that saves, so no crash finds a chat with two checkpoints or none.
# It deletes first, so that the new checkpoint takes the old one's pages and half as many are written.
_PRUNE = """
CREATE TEMP TRIGGER keep_newest BEFORE INSERT ON checkpoints BEGIN
    DELETE FROM checkpoints WHERE thread_id = NEW.thread_id AND checkpoint_id <> NEW.checkpoint_id;
END
"""
_OF_CHAT = "(thread_id = :chat OR thread_id BETWEEN :chat || ':' AND :chat || ';')"

T = TypeVar("T")


class History(SqliteSaver):
    """LangGraph's SQLite saver on a thread of its own. The async one changes threads at every statement."""

    def __init__(self, path: Path) -> None:
        serializer = JsonPlusSerializer(allowed_msgpack_modules=None)
        super().__init__(open_database(path, MIGRATIONS), serde=serializer)
        self.setup()
        self.conn.execute(_PRUNE)
        self._worker = ThreadPoolExecutor(1, thread_name_prefix="history")

    def close(self) -> None:
        self._worker.shutdown()
        self.conn.close()

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return await self._run(lambda: self.get_tuple(config))

    async def aput(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        return await self._run(lambda: self.put(config, checkpoint, metadata, new_versions))

    async def aput_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        """Keep nothing of an unfinished turn: it runs again in full, and an error's text may be secret."""

    async def adelete_thread(self, thread_id: str) -> None:
        await self._run(lambda: self.delete_thread(thread_id))

    async def transcript(self, thread_id: str) -> Transcript:
        saved = await self.aget_tuple({"configurable": {"thread_id": thread_id}})
        return Transcript(saved.checkpoint["channel_values"].get("turns", ()) if saved else ())

    async def threads_of(self, chat: Chat) -> list[str]:
        query = f"SELECT thread_id FROM checkpoints WHERE {_OF_CHAT}"
        return await self._run(lambda: [row[0] for row in self.conn.execute(query, {"chat": chat.key})])

    async def move(self, old: Chat, new: Chat) -> None:
        """Where the new chat has spoken already, its own history stands."""

        def move() -> None:
            with self.conn:
                self.conn.execute(
                    f"""UPDATE checkpoints SET thread_id = :new || substr(thread_id, length(:chat) + 1)
                    WHERE {_OF_CHAT} AND :new || substr(thread_id, length(:chat) + 1)
                        NOT IN (SELECT thread_id FROM checkpoints)""",
                    {"chat": old.key, "new": new.key},
                )
                self.conn.execute(f"DELETE FROM checkpoints WHERE {_OF_CHAT}", {"chat": old.key})

        await self._run(move)

    async def scrub(self) -> None:
        """Remove deleted text from the log. A reader, such as a backup, is waited for off the thread."""
        for _ in range(round(_READER_WAIT_SECONDS / _RETRY_SECONDS)):
            with suppress(sqlite3.OperationalError):
                return await self._run(self._empty_log_at_once)
            await asyncio.sleep(_RETRY_SECONDS)
        return await self._run(self._empty_log_at_once)

    def _empty_log_at_once(self) -> None:
        self.conn.execute("PRAGMA busy_timeout = 0")
        try:
            empty_log(self.conn)
        finally:
            self.conn.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000:.0f}")

    async def _run(self, work: Callable[[], T]) -> T:
        def guarded() -> T:
            try:
                return work()
            except sqlite3.Error:
                # The saver does not roll back, and would stay on a stale snapshot for good.
                self.conn.rollback()
                raise

        return await asyncio.get_running_loop().run_in_executor(self._worker, guarded)
