"""The child process, and calls to it. internal/server/pipe describes the protocol.

Threads of our own do all reading and writing, and a caller only waits on a queue. Python raises KeyboardInterrupt in
the main thread alone, so Ctrl-C can never leave half a message in a pipe.
"""

from __future__ import annotations

import atexit
import contextlib
import io
import itertools
import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, cast

from . import _wire
from ._errors import KINDS, ChildError, SalientError, warn
from ._progress import Progress

PROTOCOL = 1

# On Windows, Ctrl-C does not interrupt a wait, so callers wake this often, in seconds.
_POLL_SECONDS = 0.1
# How much of the start of its standard error a dead child is quoted with, in bytes. Go names the cause first.
_STDERR_BYTES = 2000


def program() -> str:
    name = "salient.exe" if sys.platform == "win32" else "salient"
    return os.environ.get("SALIENT_PROGRAM") or str(Path(__file__).parent / "bin" / name)


class Call:
    """A request that has been sent. Leaving its `with` block cancels whatever is left of it."""

    def __init__(self, child: Child, id: int) -> None:
        self.child = child
        self.id = id
        self.replies: SimpleQueue[dict[str, Any]] = SimpleQueue()

    def __enter__(self) -> Call:
        return self

    def __exit__(self, *_: object) -> None:
        self.cancel()

    def cancel(self) -> None:
        if self.child.calls.pop(self.id, None):
            self.child.send_control(self.id, "cancel")

    def parts(self, report: Callable[[Progress], None], warn: Callable[[str], None] = warn) -> Iterator[Any]:
        """Yields each part of the answer, and then the result."""
        while True:
            match self._next_reply():
                case {"result": result}:
                    yield result
                    return
                case {"part": part}:
                    self.child.send_control(self.id, "more")
                    yield part
                case {"progress": p}:
                    report(Progress(p["label"], p["done"], p["total"] or None, p["unit"], p["note"]))
                case {"warning": message}:
                    warn(message)
                case {"error": error}:
                    raise KINDS.get(error["kind"], SalientError)(error["message"])
                case {"ended": reason}:
                    self.child.reported = True
                    raise ChildError(reason)

    def result(self, report: Callable[[Progress], None], warn: Callable[[str], None] = warn) -> Any:
        (result,) = self.parts(report, warn)
        return result

    def _next_reply(self) -> dict[str, Any]:
        while True:
            with contextlib.suppress(Empty):
                return self.replies.get(timeout=_POLL_SECONDS)


class Child:
    """A run of `salient pipe`. It ends when its standard input does, so it cannot outlive this process."""

    def __init__(self) -> None:
        self.calls: dict[int, Call] = {}
        self.cores = 1  # until it has said
        self.ended: str | None = None  # why
        self.reported = False
        self._ids = itertools.count(1)
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        self._stderr_start = b""
        self._exited = threading.Event()  # set once the process has gone, and `ended` says why

        with _lock:  # a fork must find every pipe in _children
            self._process = _spawn()
            self._stdin = cast(io.FileIO, self._process.stdin)
            self._stdout = cast(io.FileIO, self._process.stdout)
            self._stderr = cast(io.FileIO, self._process.stderr)
            self._reader = _thread(self._read)
            _children.add(self)

    def call(self, method: str, params: bytes, records: Sequence[bytes] = ()) -> Call:
        call = Call(self, next(self._ids))
        self.calls[call.id] = call
        header = f'{{"id":{call.id},"method":"{method}","records":{len(records)}}}\n'.encode()
        self._outbox.put(b"".join([header, params, *records]))
        if self.ended is not None:
            call.replies.put({"ended": self.ended})
        return call

    def send_control(self, id: int, method: str) -> None:
        self._outbox.put(_wire.line({"id": id, "method": method}))

    def is_alive(self) -> bool:
        if self._process.poll() is not None:
            self._exited.wait()
        return self.ended is None

    def stop(self, grace: float = 1.0) -> None:
        """Ends the child's input, and kills it if it has not wound up within so many seconds."""
        self.reported = True
        self._end("Salient was closed during the call")
        try:
            self._exited.wait(grace)
        finally:
            self._process.kill()
        self._reader.join()

    def disown(self) -> None:
        """Lets go of the child in a fork, which must neither talk to it nor keep its input open."""
        self._end("the call began before this process was forked; make it again")
        self._process.returncode = 0  # only its parent can wait for it
        for pipe in (self._stdin, self._stdout, self._stderr):
            pipe.close()

    def _end(self, reason: str) -> None:
        self.ended = self.ended or reason
        self._outbox.put(None)
        for call in list(self.calls.values()):
            call.replies.put({"ended": self.ended})

    def _read(self) -> None:
        stderr_reader = _thread(self._read_stderr)
        lines = _lines(self._stdout)
        try:
            if hello := next(lines, None):
                self.cores = _check_hello(hello)
                _thread(self._write)
            else:
                self._stdin.close()
            for line in lines:
                self._deliver(json.loads(line))
        except Exception as error:  # whatever it is, no caller may be left waiting
            self._end(str(error) if isinstance(error, ChildError) else f"cannot read Salient's answer: {error!r}")
            self._process.kill()
            self._stdin.close()
        status = self._process.wait()
        stderr_reader.join()
        self._stdout.close()
        how = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
        words = self._stderr_start.decode(errors="replace").strip()
        self._end(f"Salient's process {how}, and the next call starts another\n{words}".strip())
        self._exited.set()
        with _lock:
            _children.discard(self)

    def _deliver(self, reply: dict[str, Any]) -> None:
        is_last = "result" in reply or "error" in reply
        call = self.calls.pop(reply["id"], None) if is_last else self.calls.get(reply["id"])
        if call:  # or else it was cancelled
            call.replies.put(reply)

    def _write(self) -> None:
        with self._stdin, contextlib.suppress(OSError, ValueError):  # the reader reports a child that has gone
            for message in iter(self._outbox.get, None):
                rest = memoryview(message)
                while rest:
                    rest = rest[self._stdin.write(rest) :]

    def _read_stderr(self) -> None:
        with self._stderr:
            while block := self._stderr.read(_STDERR_BYTES):
                self._stderr_start = (self._stderr_start + block)[:_STDERR_BYTES]


def _spawn() -> subprocess.Popen[bytes]:
    # Ctrl-C and Jupyter's interrupt go to a whole group of processes, and must not end the work of other threads.
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    try:
        return subprocess.Popen(
            [program(), "pipe"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,  # a buffer has a lock, which a fork could inherit while it is held
            start_new_session=True,
            creationflags=flags,
        )
    except OSError as error:
        raise ChildError(f"cannot start {program()}: {error.strerror}; install the package again") from error


def _check_hello(line: bytes) -> int:
    """Returns the number of cores that the child uses."""
    hello = json.loads(line)
    if hello["protocol"] != PROTOCOL:
        raise ChildError(
            f"{program()}, version {hello['version']}, speaks protocol {hello['protocol']}, and this package speaks "
            f"{PROTOCOL}; restart Python if you have just upgraded, or else install the package again"
        )
    return int(hello["cores"])


def _lines(pipe: io.FileIO) -> Iterator[bytes]:
    pieces: list[bytes] = []
    while block := pipe.read(1 << 16):
        *ends, rest = block.split(b"\n")
        for end in ends:
            yield b"".join([*pieces, end])
            pieces.clear()
        pieces.append(rest)


def _thread(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, name="salient", daemon=True)
    thread.start()
    return thread


_lock = threading.RLock()
_children: set[Child] = set()
_shared: Child | None = None


def shared() -> Child:
    """Returns the child that all threads share, and starts one if there is none alive."""
    global _shared
    with _lock:
        previous = _shared
        if previous and previous.is_alive():
            return previous
        child = _shared = Child()
    if previous and not previous.reported:
        warn(f"between calls, {previous.ended}")
    return child


def close() -> None:
    """Ends Salient's process and frees its memory. Calls in other threads fail, and a later call starts another."""
    for child in list(_children):
        child.stop()


def _after_fork() -> None:
    global _lock, _shared
    _lock = threading.RLock()
    _shared = None
    while _children:
        _children.pop().disown()


atexit.register(close)
if sys.platform != "win32":
    os.register_at_fork(
        before=lambda: _lock.acquire(), after_in_parent=lambda: _lock.release(), after_in_child=_after_fork
    )
