import json
import shlex
import socket
import socketserver
import threading

import pytest
from machines import same
from test_programs import assert_all_ended, shell

import lstar
import oracles
from lstar.errors import BoxError, FormatError

MAPPING = r"""
[inputs]
login = "USER anna"
list = "LIST"
quit = "QUIT"

[outputs]
ok = '2\d\d.*'
denied = '5\d\d.*'

[session]
greeting = true
continues = ['\d{3}-.*']
"""
LOGIN = lstar.Mealy(
    ["login", "list", "quit"],
    [[1, 0, 2], [1, 1, 2], [2, 2, 2]],
    [["ok", "denied", "ok"], ["denied", "ok", "ok"], ["CLOSED"] * 3],
)
SERVER = """
echo $$ >> "$1"; echo 220 hello; user=
while read verb rest; do case $verb$user in
    USER) user=1; echo "230 welcome $$";;
    LIST1) echo 250-one; echo 250 two;;
    QUIT*) echo 221 bye; exit;;
    *) echo 530 no;;
esac; done
"""
QUICK = ["--mapping", "m.toml", "--effort", 0.02, "--epsilon", 0.1, "-o", "m.json", "--json"]


class Handler(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 hello\r\n")
        known = False
        for line in self.rfile:
            if line.startswith(b"QUIT"):
                self.wfile.write(b"221 bye\r\n")
                return
            if line.startswith(b"USER") and not known:
                known = self.wfile.write(b"230 welcome\r\n")
            else:
                lists = known and line.startswith(b"LIST")
                self.wfile.write(b"250-one\r\n250 two\r\n" if lists else b"530 no\r\n")


@pytest.fixture
def port():
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        yield server.server_address[1]
        server.shutdown()


@pytest.fixture(autouse=True)
def mapping(tmp_path):
    (tmp_path / "m.toml").write_text(MAPPING)


def test_a_process_from_the_command_line(command_here, tmp_path):
    program = shlex.join(shell(SERVER, "pids"))
    done = command_here("learn", "--system-process", program, *QUICK, "--workers", 2)
    assert done.returncode == 0, done.stderr
    assert same(lstar.load(tmp_path / "m.json"), LOGIN)
    assert_all_ended(tmp_path / "pids")


def test_a_tcp_service_from_the_command_line(command_here, tmp_path, port):
    arguments = ["learn", "--system-tcp", f"127.0.0.1:{port}", *QUICK, "--cache", "c.db"]
    report = json.loads(command_here(*arguments, "--extra-states", 1).stdout)
    assert same(lstar.load(tmp_path / "m.json"), LOGIN)
    assert report["guarantee"]["kind"] == "complete"
    assert command_here(*arguments, "--initial", "m.json").returncode == 0
    (tmp_path / "m.toml").write_text(MAPPING.replace("anna", "bert"))
    assert "changed" in command_here(*arguments).stderr


def test_an_object_from_the_command_line(command, tmp_path):
    (tmp_path / "lamp.py").write_text(
        "class Lamp:\n"
        "    def reset(self): self.on = False\n"
        "    def step(self, message):\n"
        "        self.on ^= message == 'USER anna'\n"
        "        return 200 if self.on else 500\n"
    )
    (tmp_path / "m.toml").write_text(MAPPING.partition("[session]")[0])
    assert command("learn", "--system", "lamp:Lamp", *QUICK).returncode == 0
    assert lstar.load(tmp_path / "m.json").run(["login", "list", "login"]) == ("ok", "ok", "denied")
    assert "needs its inputs" in command("learn", "--system", "lamp:Lamp").stderr


def test_a_crash_is_not_a_closed_session():
    system = oracles.ProcessSystem(shell("read a; echo hi; read a; exit 7"))
    with pytest.raises(BoxError, match="status 7"):
        lstar.learn(oracles.SystemTeacher(system, ["x"]))


def test_silence_and_a_reset_by_message():
    script = (
        'while read a; do case $a in clear) n=; echo ok;; add) n=x$n;; *) echo "=$n";; esac; done'
    )
    system = oracles.ProcessSystem(shell(script), quiet=0.3, restart=False, reset=["clear"])
    try:
        system.reset()
        assert [system.step("add"), system.step("get")] == ["SILENT", "=x"]
        system.reset()
        assert system.step("get") == "="
    finally:
        system.close()


def replies(script, count=2, **session):
    system = oracles.Mapped(oracles.ProcessSystem(shell(script), **session), {"x": "x"})
    asking = oracles.SystemTeacher(system, "x", timeout=1)
    try:
        return asking.traces([(0,) * count])[0]
    finally:
        asking.end()


THREE_LINES = "while read a; do echo 211-a; echo 211-b; echo 211 c; done"


@pytest.mark.parametrize("pattern", [r"(211|214)-.*", r"(2\d\d)-.*", r"\d+-(\w)", r"(x)?\d+-.*"])
def test_a_group_that_cannot_be_a_count_announces_one_line(pattern):
    assert replies(THREE_LINES, continues=[pattern]) == ("211-a\n211-b\n211 c",) * 2


@pytest.mark.parametrize("pattern", [r"n(\d+)", r"n(\d\d)", r"n([1-9]\d*)"])
def test_a_count_announces_that_many(pattern):
    script = "while read a; do echo n12; seq 12; done"
    assert [reply.count("\n") for reply in replies(script, continues=[pattern])] == [12, 12]


def test_waiting_for_announced_lines_blames_the_pattern():
    with pytest.raises(BoxError, match=r"pattern .* announces 211 more lines.*\(\?:"):
        replies(THREE_LINES, continues=[r"(\d+)-.*"])


def test_with_quiet_a_prompt_is_a_reply():
    script = "printf 'name: '; while read a; do printf 'ok\\n> '; done"
    assert replies(script, greeting=True, quiet=0.25, continues=["ok"]) == ("ok\n> ",) * 2
    with pytest.raises(BoxError, match=r"'name: ' with no line break.*set quiet"):
        replies(script, greeting=True)


def test_nobody_listening_is_an_error():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        system = oracles.TcpSystem(*reserved.getsockname())
        with pytest.raises(BoxError, match="cannot be reached"):
            lstar.learn(oracles.SystemTeacher(system, ["x"]))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[inputs", "Expected"),
        ("", r"no \[inputs\]"),
        ("[input]\na = 'b'", "not one of the tables"),
        ("[inputs]\na = 1", "must be a string"),
        (MAPPING + "colour = 1", "no colour"),
        (MAPPING.replace("'2", "'(2"), "not a valid pattern"),
    ],
    ids=lambda text: text[:12],
)
def test_bad_mappings(tmp_path, text, cause):
    (tmp_path / "m.toml").write_text(text)
    with pytest.raises(FormatError, match=f"m.toml: .*{cause}"):
        oracles.read_mapping(tmp_path / "m.toml")
