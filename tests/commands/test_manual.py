"""--help, the manual page, the reference and completion, which all come from one table."""

import os
import re
import shlex
import subprocess

from support import ROOT, CommandTest
from terminal import Terminal


class Manual(CommandTest):
    def commands(self):
        listing = self.tracemine("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
        return re.findall(r"^  (\w+)", listing, re.MULTILINE)

    def script(self, kind, name):
        return self.write(name, self.tracemine("manual", kind).stdout)

    def test_the_reference_is_up_to_date(self):
        self.assertTrue((ROOT / "docs/commands.md").read_text() ==
                        self.tracemine("manual", "markdown").stdout,
                        "run: build/tracemine manual markdown > docs/commands.md")

    def test_the_overview_fits_the_terminal(self):
        self.assertEqual([line for line in self.tracemine("--help").stdout.splitlines()
                          if len(line) > 80], [])

    def test_every_command_is_described_with_examples_that_use_its_own_options(self):
        for command in self.commands():
            text = self.tracemine(command, "--help").stdout
            with self.subTest(command):
                self.assertLessEqual(max(map(len, text.splitlines())), 80)
                self.assertRegex(text.split("\n\n")[1], r"^\w.{20}")
                explained, examples = text.split("\nExamples:\n")
                uses = re.findall(rf"tracemine {command}\b([^|\n]*)", examples)
                self.assertTrue(uses)
                for option in re.findall(r" (--[a-z-]+)", " ".join(uses)):
                    self.assertIn(option, explained)

    def test_the_manual_page_is_sound_roff_with_every_command(self):
        done = subprocess.run(["groff", "-man", "-ww", "-Tutf8", "-P-cbou",
                               self.script("man", "tracemine.1")], capture_output=True, text=True)
        self.assertEqual(done.stderr, "")
        for command in self.commands():
            self.assertIn(f"tracemine {command} [OPTION...]", done.stdout)

    COMPLETIONS = (("tracemine comp", "compare"), ("tracemine --db x.db sho", "show"),
                   ("tracemine runs --needs", "--needs-review"),
                   ("tracemine --db x.db runs --sort dur", "duration"),
                   ("tracemine sql --format mark", "markdown"), ("tracemine manual zs", "zsh"))

    def test_bash_completes(self):
        script = self.script("bash", "completion")
        for line, expected in self.COMPLETIONS:
            words = line.split()
            done = subprocess.run(
                ["bash", "-c", f"source {shlex.quote(str(script))}; COMP_WORDS=({line}); "
                 f"COMP_CWORD={len(words) - 1}; _tracemine tracemine {words[-1]} {words[-2]}; "
                 'echo "${COMPREPLY[@]}"'], capture_output=True, text=True)
            self.assertEqual(done.stdout.split(), [expected], line)

    def test_fish_completes(self):
        script = self.script("fish", "completion.fish")
        for line, expected in self.COMPLETIONS:
            done = subprocess.run(
                ["fish", "-N", "-c", "source $argv[1]; complete -C $argv[2]", script, line],
                capture_output=True, text=True, cwd=self.folder,
                env={"PATH": os.environ["PATH"], "HOME": str(self.folder)})
            offered = [row.split("\t")[0] for row in done.stdout.splitlines()]
            self.assertEqual((offered, done.stderr), ([expected], ""), line)

    def test_zsh_completes(self):
        self.script("zsh", "functions/_tracemine")
        with Terminal(["zsh", "-f"], cwd=self.folder,
                      env={"PATH": os.environ["PATH"], "TERM": "xterm", "PS1": "ready> "}) as shell:
            shell.type("fpath=(functions $fpath); autoload compinit; compinit -uD; "
                       'tracemine() { echo "got:$@[-1]:" }\n')
            shell.until("ready> ")
            for line, expected in self.COMPLETIONS:
                shell.until("ready> ")
                shell.type(f"{line}\t\n")
                shell.until(f"got:{expected}:")
