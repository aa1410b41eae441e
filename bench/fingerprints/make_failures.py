#!/usr/bin/env python3
"""Run the broken programs of the YAML files here; print their outputs as labelled JSON Lines.

Each cause is run several times with other names, paths, launchers, noise and framing, so the label
is known by construction. Tools that are not installed are skipped and named on standard error.
"""

import argparse
import itertools
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

import yaml

# Plain English words are the hard case: nothing in their shape says that they are names.
VARIABLES = ["amount", "basket", "rowLimit", "tax_rate", "queue2", "shipping", "weight", "tally",
             "offset", "value", "message"]
STEMS = ["invoice", "orders", "mail_job", "worker3", "pricing", "gateway", "error_page", "stock",
         "main", "server"]
CLASSES = ["Invoice", "OrderBook", "Worker", "Gateway", "StockLevel", "Pricing"]
HARMLESS_COMMANDS = [
    "touch error_page.c failures.txt not_found.html; ls -l",
    "printf 'int f(void) { int error_count; return 0; }' > w.c; gcc -Wall -c w.c",
    "git init -q .; git commit -q --allow-empty -m 'Do not fail on a bad key'; git log --oneline",
    "python3 -c \"import warnings; warnings.warn('this cannot last; it will be an error')\"",
    "python3 -c \"import logging; logging.warning('retry 2 failed'); print('0 errors, 9 files')\"",
    "seq -f 'step %g of 40 done' 40",
]
OFFLINE = {"GOPROXY": "off", "GOTOOLCHAIN": "local", "CHECKPOINT_DISABLE": "1", "LC_ALL": "C.UTF-8",
           "PIP_DISABLE_PIP_VERSION_CHECK": "1", "NO_UPDATE_NOTIFIER": "1", "no_proxy": "127.0.0.1",
           "GIT_TERMINAL_PROMPT": "0", "GIT_AUTHOR_NAME": "bench", "GIT_COMMITTER_NAME": "bench",
           "EMAIL": "bench@example.org", "DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_NOLOGO": "1"}
COLOUR = "export FORCE_COLOR=1 CLICOLOR_FORCE=1 CARGO_TERM_COLOR=always PG_COLOR=always; "


class StatusFromPath(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        status = re.search(r"/([45]\d\d)/", self.path)
        self.send_response(int(status[1]) if status else 200)
        self.end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        """Keep the requests off standard error."""


def run(command: str, folder: Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(["bash", "-c", command], cwd=folder, env=os.environ | OFFLINE, text=True,
                          errors="replace", stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, timeout=120, check=False)


def harmless_outputs() -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        return [run(command, Path(folder)).stdout for command in HARMLESS_COMMANDS]


def launched(command: str, folder: Path, chance: random.Random) -> str:
    (folder / "check.sh").write_text(command + "\n")
    (folder / "Makefile").write_text("check:\n\tbash check.sh\n")
    return chance.choice([command, COLOUR + command, "bash -x check.sh", "make"])


@contextmanager
def served(tool: dict[str, Any]) -> Iterator[str]:
    """Yield a folder in which the tool's server, if it has one, is running."""
    with tempfile.TemporaryDirectory() as home:
        command, ready = (tool.get(key, ":").replace("@home@", home) for key in ("serve", "ready"))
        with subprocess.Popen(["bash", "-c", command], cwd=home, stdout=subprocess.DEVNULL,
                              stderr=subprocess.DEVNULL) as server:
            try:
                while run(ready, Path(home)).returncode:
                    if server.poll() is not None:
                        sys.exit(f"this server did not start: {command}")
                    time.sleep(0.5)
                yield home
            finally:
                server.terminate()


def break_once(tool: dict[str, Any], source: str, places: dict[str, str],
               chance: random.Random) -> str:
    v, w = chance.sample(VARIABLES, 2)
    values = {"v": v, "w": w, "f": chance.choice(STEMS), "C": chance.choice(CLASSES),
              "n": str(chance.randint(2, 900))} | places

    def one_of(choices: re.Match[str]) -> str:
        return chance.choice(str(choices[1]).split("|"))

    def fill(text: str) -> str:
        text = re.sub(r"@(\w+)@", lambda match: values[match[1]], text)
        return re.sub(r"@\((.*?)\)@", one_of, text)

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run(tool.get("before", ":"), folder)
        if "file" in tool:
            path = folder / fill(tool["file"])
            body = tool.get("frame", "@body@").replace("@body@", source)
            path.write_text(fill(body) + "\n")
            values["src"] = chance.choice([str(path.relative_to(folder)), str(path)])
        command = fill(tool.get("run", "@body@").replace("@body@", source))
        done = run(launched(command, folder, chance), folder)
    if done.returncode == 0:
        sys.exit(f"this did not fail: {source}")
    return done.stdout


def surrounded(text: str, noise: list[str], chance: random.Random) -> str:
    parts = chance.sample(noise, chance.randint(0, 3))
    parts.insert(chance.randint(0, len(parts)), text)
    text = "".join(parts)
    stamped = "".join(f"2027-01-02T03:04:{n % 60:02}.000Z {line}\n"
                      for n, line in enumerate(text.splitlines()))
    return chance.choice([text, text, text, stamped, text.replace("\n", "\r\n"),
                          "Exit code 1\n" + text])


def failures(tools: dict[str, Any], host: str, times: int, seed: int) -> Iterator[dict[str, Any]]:
    noise = harmless_outputs()
    for name, tool in tools.items():
        if not shutil.which(tool.get("run", "bash").split("; ")[-1].split()[0]):
            print(f"skipped, as it is not installed: {name}", file=sys.stderr)
            continue
        with served(tool) as home:
            places = {"host": host, "url": f"http://{host}", "home": home}
            for (cause, source), n in itertools.product(tool["causes"].items(), range(times)):
                label = f"{name}/{cause}"
                chance = random.Random(f"{seed} {label} {n}")
                text = surrounded(break_once(tool, source, places, chance), noise, chance)
                yield {"id": f"{label}#{n}", "label": label, "tool": name,
                       "set": tool.get("set", 0), "text": text}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tools", nargs="*", help="only these tools")
    parser.add_argument("--times", type=int, default=6, help="outputs for each cause")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    tools = {name: tool for path in sorted(Path(__file__).parent.glob("*.yaml"))
             for name, tool in yaml.safe_load(path.read_text()).items()}
    server = HTTPServer(("127.0.0.1", 0), StatusFromPath)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    chosen = {name: tools[name] for name in options.tools or tools}
    host = f"127.0.0.1:{server.server_port}"
    for failure in failures(chosen, host, options.times, options.seed):
        print(json.dumps(failure), flush=True)


if __name__ == "__main__":
    main()
