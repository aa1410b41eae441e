"""The examples in the documentation run, and its links lead somewhere."""

import os
import re
import shutil
import subprocess
import sys

from support import ROOT, CommandTest, program

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def script_of(page):
    """Return the page's `sh` blocks as one script. Lines that call ./dev would run these tests."""
    blocks = re.findall(r"^```sh\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)
    return "".join(line for line in "".join(blocks).splitlines(True) if "./dev " not in line)


def prose_of(page):
    return re.sub(r"^```.*?^```$|`[^`\n]*`", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Docs(CommandTest):
    def test_every_sh_block_runs_on_the_example_night(self):
        night = self.folder / "night.jsonl"
        subprocess.run([sys.executable, ROOT / "examples/make_night.py", night], check=True)
        self.tracemine("ingest", night)
        environment = self.environment(
            PATH=f"{os.path.dirname(program())}{os.pathsep}{os.environ['PATH']}")
        del environment["TRACEMINE_DB"]
        for page in filter(script_of, PAGES):
            folder = self.folder / page.stem
            shutil.copytree(ROOT / "examples", folder / "examples")
            (folder / ".tracemine").mkdir()
            shutil.copy(self.db, folder / ".tracemine/traces.db")
            done = subprocess.run(["bash", "-exc", script_of(page)], cwd=folder, env=environment,
                                  stdin=subprocess.DEVNULL, capture_output=True, text=True,
                                  timeout=600)
            with self.subTest(page.name):
                self.assertEqual(done.returncode, 0, done.stdout[-800:] + done.stderr[-1500:])

    def test_links_lead_to_files_and_headings(self):
        for page in PAGES:
            for target, anchor in re.findall(r"\]\(([^):#]*)(?:#([^)]*))?\)", prose_of(page)):
                path = page.parent / target if target else page
                with self.subTest(page=page.name, link=f"{target}#{anchor}"):
                    self.assertTrue(path.exists())
                    if anchor:
                        self.assertIn(anchor, anchors_of(path))

    def test_the_workflows_use_commands_and_options_that_exist(self):
        text = "".join(path.read_text() for path in (ROOT / "examples/ci").glob("*.yml"))
        uses = re.findall(r"^[^#\n]*?\btracemine ([a-z]+) ([^|\n]*)", text.replace("\\\n", ""),
                          re.MULTILINE)
        self.assertGreater(len(uses), 5)
        for command, words in uses:
            explained = self.tracemine(command, "--help").stdout
            for option in re.findall(r"--[a-z-]+", words):
                self.assertIn(f" {option}", explained, command)
