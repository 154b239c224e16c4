"""Each guard of the sandbox, tried by a made-up student's program on files and servers of the test's own.

Where it is harmless, the same program also runs without a sandbox, to show that it does get what it is after.
"""

import os
import socket
import subprocess
import sys
import textwrap
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from support.sandbox import need_sandbox

from exactmines.process import sandbox
from exactmines.process.failures import CodeFailed, TookTooLong
from exactmines.process.output import Tail
from exactmines.process.sandbox import NoSandbox, make_sandbox, open_workspace, packed


@pytest.fixture(scope="module")
def box():
    need_sandbox()
    return make_sandbox([], [])


def printed(code, box, seconds=60):
    files = packed([("student.py", textwrap.dedent(code).encode())])
    with closing(open_workspace(files, box)) as workspace:
        return workspace.start([sys.executable, "student.py"], Tail()).run_to_end(seconds).decode().strip()


def succeeds(statement, box):
    code = f"import os, socket\ntry:\n    {statement}\n    print('yes')\nexcept (OSError, KeyError):\n    print('no')"
    return {"yes": True, "no": False}[printed(code, box)]


def test_it_has_its_own_files_and_the_runtime(box):
    assert succeeds("import json, sqlite3; open('student.py').read(); open('notes.txt', 'w').write('x')", box)


def test_it_has_no_network(box):
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f"socket.create_connection({server.getsockname()}, 5)"
        assert (succeeds(connect, None), succeeds(connect, box)) == (True, False)
    assert printed("import socket; print([name for _, name in socket.if_nameindex()])", box) == "['lo']"


def test_it_cannot_reach_a_socket_in_a_file(box, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with socket.socket(socket.AF_UNIX) as server:
        server.bind("s")
        server.listen()
        connect = f"os.chdir({str(tmp_path)!r}); socket.socket(socket.AF_UNIX).connect('s')"
        assert (succeeds(connect, None), succeeds(connect, box)) == (True, False)


def test_it_can_neither_read_nor_write_our_files(box, tmp_path):
    (key := tmp_path / "key.txt").write_text("the answers")
    for statement in f"open({str(key)!r}).read()", f"open({str(tmp_path / 'new.txt')!r}, 'w')":
        assert (succeeds(statement, box), succeeds(statement, None)) == (False, True)


def test_the_runtime_is_read_only(box):
    assert printed("import os; print(os.statvfs(os.path.dirname(os.__file__)).f_flag & os.ST_RDONLY)", box) == "1"


def test_a_secret_inside_a_runtime_is_hidden(tmp_path):
    need_sandbox()
    for name in "bin/tool", "share/manual.txt", "share/boards/key.txt", "share/rubric.toml", "notes.txt":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("text")
    (tmp_path / "bin/tool").chmod(0o755)
    box = make_sandbox([str(tmp_path / "bin/tool")], [tmp_path / "share/boards", tmp_path / "share/rubric.toml"])
    names = "share/manual.txt", "share/boards/key.txt", "share/rubric.toml", "notes.txt"
    read = [succeeds(f"{{'text': 1}}[open({str(tmp_path / name)!r}).read()]", box) for name in names]
    assert read == [True, False, False, False]


def test_it_has_none_of_our_environment(box, monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "secret")
    assert (succeeds("os.environ['COURSE_TOKEN']", None), succeeds("os.environ['COURSE_TOKEN']", box)) == (True, False)
    code = "import glob; print(any(b'secret' in open(file, 'rb').read() for file in glob.glob('/proc/self/environ')))"
    assert printed(code, box) == "False"


def test_it_sees_none_of_our_processes(box):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as ours:
        look = f"os.kill({ours.pid}, 0)"  # signal 0 only asks whether the process is there
        assert (succeeds(look, None), succeeds(look, box)) == (True, False)
        ours.communicate(b"\n")
    assert printed("import os; print(sum(name.isdigit() for name in os.listdir('/proc')))", box) == "2"


def test_nothing_is_left_for_the_next_program(box):
    for folder in ".", "/tmp", "/dev/shm":
        assert succeeds(f"open('{folder}/left', 'w')", box)
        assert not succeeds(f"open('{folder}/left')", box)


def test_a_loop_ends_with_every_process_that_it_started(box):
    mark = f"sleeper-{os.getpid()}"
    code = f"""
        import subprocess, sys
        subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)", "{mark}"], start_new_session=True)
        print("started", flush=True)
        while True: pass
    """
    with closing(open_workspace(packed([("student.py", textwrap.dedent(code).encode())]), box)) as workspace:
        program = workspace.start([sys.executable, "student.py"], Tail())
        assert program.wait(lambda: b"started" in program.unread_output(), 60)
        sleepers = [each for each in psutil.Process().children(recursive=True) if mark in each.cmdline()]
        assert sleepers
        with pytest.raises(TookTooLong):
            program.run_to_end(0.1)
    psutil.wait_procs(sleepers, 30, None)
    assert all(not each.is_running() or each.status() == psutil.STATUS_ZOMBIE for each in sleepers)


def test_one_process_cannot_take_more_memory_than_the_limit(box):
    assert printed(f"try: bytearray({sandbox.MEMORY})\nexcept MemoryError: print('refused')", box) == "refused"


def test_nor_can_several_together(box, monkeypatch):
    monkeypatch.setattr(sandbox, "MEMORY", 200 << 20)
    code = "import os, time\nos.fork(); os.fork()\nheld = b'x' * (80 << 20)\ntime.sleep(60)"
    with pytest.raises(CodeFailed, match="200 MiB of memory"):
        printed(code, box)


@pytest.mark.parametrize("start", ["os.fork() or time.sleep(60)", "Thread(target=time.sleep, args=[60]).start()"])
def test_processes_and_threads_are_limited(box, monkeypatch, start):
    monkeypatch.setattr(sandbox, "THREADS", 16)
    with pytest.raises(CodeFailed, match="16 processes and threads"):
        printed(f"import os, time\nfrom threading import Thread\nfor _ in range(20): {start}\ntime.sleep(60)", box)


@pytest.mark.parametrize("folder", [".", "/tmp", "/dev/shm"])
def test_what_it_writes_is_limited(box, folder):
    def fills(megabytes):
        return succeeds(f"[open(f'{folder}/{{n}}', 'wb', 0).write(bytes(1 << 20)) for n in range({megabytes})]", box)

    assert (fills(60), fills(70)) == (True, False)


@pytest.mark.parametrize("path", ["/new", "/dev/new", "/given/new", "/given/library/new"])
def test_it_can_write_nowhere_else(box, path):
    assert not succeeds(f"open({path!r}, 'w')", box)


def test_a_link_that_a_build_leaves_leads_to_none_of_our_files(box, tmp_path):
    (key := tmp_path / "key.txt").write_text("the answers")
    with closing(open_workspace(packed([]), box)) as workspace:
        workspace.build(f"ln -s '{key}' link && echo built > made", 60, Tail())
        assert workspace.start(["cat", "made"], Tail()).run_to_end(60) == b"built\n"
        with pytest.raises(CodeFailed, match="exit code 1"):
            workspace.start(["cat", "link"], Tail()).run_to_end(60)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the cause is the system")
def test_a_bubblewrap_that_does_not_work_is_found_out(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(NoSandbox, match="not installed"):
        make_sandbox([], [])
    Path(tmp_path, "bwrap").write_text("#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2; exit 1")
    Path(tmp_path, "bwrap").chmod(0o755)
    with pytest.raises(NoSandbox, match="No permissions to create new namespace"):
        make_sandbox([], [])
