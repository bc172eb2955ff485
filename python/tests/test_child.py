"""The life of the child process. No test asserts a time: work that is not cancelled would outlast the timeouts."""

import concurrent.futures
import multiprocessing
import os
import select
import signal
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest

import salient
from salient import _child

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and fork")

TIMEOUT = 60
MINUTES_OF_WORK = "Never stop learning new things. " * 500_000
TEXTS = [f"Take {i} small steps" + " and more" * (i % 7) for i in range(40)]


def pid() -> int:
    return _child.shared()._process.pid


def python(code: str, **options: object) -> subprocess.Popen[str]:
    code = f"import os, signal, sys, time, salient\nfrom salient import _child\n{code}"
    return subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True, **options)


def test_threads_share_one_child_and_get_their_own_answers() -> None:
    expected = [salient.emphasize(text, top=1 + i % 3) for i, text in enumerate(TEXTS)]
    salient.close()
    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda i: salient.emphasize(TEXTS[i], top=1 + i % 3), range(len(TEXTS)))) == expected
    assert len(_child._children) == 1


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_worker_processes_have_children_of_their_own(method: str, tiny: salient.Model) -> None:
    expected = [salient.emphasize(text) for text in TEXTS]
    before = pid()
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map_async(salient.emphasize, TEXTS).get(TIMEOUT) == expected
        assert pool.map_async(tiny.keywords, TEXTS).get(TIMEOUT) == [tiny.keywords(text) for text in TEXTS]
    assert pid() == before


def test_a_fork_in_the_middle_of_a_stream_spoils_neither_side(tiny: salient.Model) -> None:
    stream = tiny.stream("keywords", TEXTS * 10)
    next(stream)

    def in_the_fork() -> None:
        stream.close()
        assert salient.emphasize("Dream big").words

    fork = multiprocessing.get_context("fork").Process(target=in_the_fork)
    fork.start()
    assert [doc.text for doc in stream] == (TEXTS * 10)[1:]
    fork.join(TIMEOUT)
    assert fork.exitcode == 0


@pytest.mark.parametrize("work", [f"{MINUTES_OF_WORK[:32]!r} * 500_000", "['Never stop learning'] * 10**7"])
def test_ctrl_c_leaves_the_next_call_right(work: str) -> None:
    code = f"""
import threading
signal.signal(signal.SIGINT, signal.default_int_handler)
before, child = salient.emphasize("Dream big"), _child.shared()
work = {work}
threading.Timer(0.5, os.killpg, (0, signal.SIGINT)).start()
try:
    salient.emphasize(work)
except KeyboardInterrupt:
    print(salient.emphasize("Dream big") == before, _child.shared() is child, child.calls)
"""
    with python(code, start_new_session=True) as process:
        assert process.communicate(timeout=TIMEOUT)[0] == "True True {}\n"


def test_a_child_that_dies_at_work_is_reported_and_replaced() -> None:
    expected = salient.emphasize("Dream big")
    child = pid()

    def kill(progress: salient.Progress) -> None:
        if progress.done > 0:  # the long text, in the last batch, is at work
            os.kill(child, signal.SIGKILL)

    with pytest.raises(salient.ChildError, match="killed by signal 9"):
        salient.emphasize([*TEXTS, MINUTES_OF_WORK], progress=kill)
    assert salient.emphasize("Dream big") == expected


def test_a_child_that_dies_between_calls_is_a_warning() -> None:
    expected = salient.emphasize("Dream big")
    child = _child.shared()
    os.kill(pid(), signal.SIGQUIT)
    child._reader.join(TIMEOUT)
    with pytest.warns(salient.SalientWarning, match="(?s)between calls.*SIGQUIT"):
        assert salient.emphasize("Dream big") == expected


@pytest.mark.skipif(not hasattr(os, "pidfd_open"), reason="needs a way to wait for a process that is not ours")
@pytest.mark.parametrize("ending", ["sys.exit()", "os._exit(0)", "os.kill(os.getpid(), signal.SIGKILL)"])
def test_no_child_outlives_python_even_if_a_fork_does(ending: str) -> None:
    code = f"""
salient.emphasize("a")
_child.shared().call("mark", b'{{"job":"emphasis"}}\\n', [b'{{"record":"' + b"Go on. " * 10**6 + b'"}}\\n'])
print(_child.shared()._process.pid, flush=True)
sys.stdin.readline()
if os.fork() == 0:
    sys.stdin.read()
    os._exit(0)
{ending}
"""
    with python(code, stdin=subprocess.PIPE) as process:
        child = os.pidfd_open(int(process.stdout.readline()))
        print(file=process.stdin, flush=True)
        ended, _, _ = select.select([child], [], [], TIMEOUT)
        os.close(child)
    assert ended


@pytest.fixture
def stand_in(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[Path]:
    salient.close()
    monkeypatch.setenv("SALIENT_PROGRAM", str(tmp_path / "salient"))
    yield tmp_path / "salient"
    salient.close()


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("""echo '{"protocol":99,"version":"v9"}'; exec cat""", "version v9, speaks protocol 99"),
        ("""echo 'unknown command "pipe"' >&2; exit 2""", '(?s)status 2.*unknown command "pipe"'),
        ("echo nonsense; exec cat", "cannot read Salient's answer"),
        (None, "cannot start .*install the package again"),
    ],
)
def test_the_wrong_program_is_refused(script: str | None, message: str, stand_in: Path) -> None:
    if script:
        stand_in.write_text(f"#!/bin/sh\n{script}\n")
        stand_in.chmod(0o755)
    with pytest.raises(salient.ChildError, match=message):
        salient.emphasize("Dream big")


def test_the_command_comes_with_the_package() -> None:
    command = Path(sys.executable).with_name("salient")
    done = subprocess.run([command, "emphasize", "--top", "0"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert "a whole number" in done.stderr
