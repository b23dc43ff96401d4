"""Learn MULTI, EXEC and WATCH from a real redis-server (6.2 or newer), started just for this.

With a server of your own that holds nothing of value, the same is:

    lstar learn --system-tcp 127.0.0.1:6379 --mapping redis.toml -o redis.svg
"""

import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import lstar
import oracles


@contextmanager
def private_server():
    with socket.create_server(("127.0.0.1", 0)) as placeholder:
        port = placeholder.getsockname()[1]
    argv = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(argv, cwd=folder, stdout=subprocess.PIPE, text=True) as server,
    ):
        try:
            if not any("ready to accept" in line.lower() for line in server.stdout):
                raise SystemExit("redis-server did not start")
            yield port
        finally:
            server.terminate()


mapping = oracles.read_mapping(Path(__file__).with_name("redis.toml"))
with private_server() as port:
    connection = oracles.TcpSystem("127.0.0.1", port, **mapping.session)
    system = oracles.Mapped(connection, mapping.inputs, mapping.outputs)
    result = lstar.learn(oracles.SystemTeacher(system, list(mapping.inputs)))

print(result)
for script in ("WATCH TOUCH MULTI EXEC", "WATCH MULTI TOUCH EXEC", "MULTI BAD EXEC"):
    print(script, "->", *result.automaton.run(script.split()))
lstar.save(result.automaton, "redis.svg")
