"""Learn how transactions and savepoints behave in the SQLite that Python embeds.

The same from the command line, in this folder:

    lstar learn --system sqlite_transactions:Database \\
        --symbols BEGIN,COMMIT,ROLLBACK,SAVEPOINT,RELEASE,ROLLBACK_TO,WRITE,READ -o sqlite.svg
"""

import sqlite3

import lstar
import oracles

STATEMENTS = {
    "BEGIN": "BEGIN",
    "COMMIT": "COMMIT",
    "ROLLBACK": "ROLLBACK",
    "SAVEPOINT": "SAVEPOINT s",
    "RELEASE": "RELEASE s",
    "ROLLBACK_TO": "ROLLBACK TO s",
    "WRITE": "PRAGMA user_version = 1",
    "READ": "PRAGMA user_version",
}


class Database:
    connection = None

    def reset(self):
        self.close()
        self.connection = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        self.saved = False

    def step(self, symbol):
        # Savepoints nest without end, which no finite machine can follow. So allow one at a time.
        if symbol == "SAVEPOINT" and self.saved:
            return "skipped"
        try:
            row = self.connection.execute(STATEMENTS[symbol]).fetchone()
        except sqlite3.OperationalError:
            return "error"
        if symbol in ("SAVEPOINT", "RELEASE", "COMMIT", "ROLLBACK"):
            self.saved = symbol == "SAVEPOINT"
        return row[0] if row else "ok"

    def close(self):
        if self.connection:
            self.connection.close()


if __name__ == "__main__":
    result = lstar.learn(oracles.SystemTeacher(Database, list(STATEMENTS), extra_states=1))
    print(result)
    for script in (
        "SAVEPOINT WRITE RELEASE ROLLBACK READ",
        "BEGIN SAVEPOINT WRITE RELEASE ROLLBACK READ",
    ):
        print(script, "->", *result.automaton.run(script.split()))
    lstar.save(result.automaton, "sqlite.svg")
