"""Learn a real installed program: which branch names does git allow?

This runs the same command that you would type:

    lstar learn --command 'git check-ref-format refs/heads/{}' --alphabet 'lock./@{' \\
        --example lock --negative-example c.lock --effort 0.3 --workers 2 \\
        -o branches.svg -o branches.json
"""

import subprocess
import sys

import lstar

options = {
    "--command": "git check-ref-format refs/heads/{}",
    "--alphabet": "lock./@{",
    "--example": "lock",
    "--negative-example": "c.lock",
    "--effort": "0.3",
    "--workers": "2",
}
arguments = [part for option in options.items() for part in option]
outputs = ["-o", "branches.svg", "-o", "branches.json"]
subprocess.run([sys.executable, "-m", "lstar", "learn", *arguments, *outputs], check=True)

model = lstar.load("branches.json")
for name in ["l/o.ck", "o.lock/c", "o.lockk", "l..o", "l@{o", "@"]:
    print(name, "accepted" if model.accepts(name) else "rejected")
