"""How any result reaches a terminal, a spreadsheet or a pull request."""

import csv
import io
import random
import subprocess
import unicodedata

from support import CommandTest, program, run_events
from terminal import Terminal


def width(line):
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF")
               for c in line)


def select(*rows):
    def literal(value):
        return f"CAST(x'{value.encode().hex()}' AS TEXT)" if isinstance(value, str) else str(value)
    return "VALUES " + ", ".join(f"({', '.join(map(literal, row))})" for row in rows)


class Output(CommandTest):
    def setUp(self):
        super().setUp()
        self.ingest(run_events("r1", "fail", case_id="c"))

    def text(self, query, *words, **env):
        return self.tracemine("sql", query, *words, env=env).stdout

    def test_columns_line_up_with_wide_and_combining_characters(self):
        lines = self.text(select(("日本語のテスト", "|"), ("cafe\u0301", "|"), ("plain", "|")))
        self.assertEqual({width(line) for line in lines.splitlines()[1:]}, {17})

    def test_any_table_fits_the_terminal(self):
        chance = random.Random(4)
        for _ in range(25):
            columns, room = chance.randint(1, 14), chance.choice((20, 40, 80))
            rows = [[chance.randint(0, 10**9) if column % 3 == 2 else
                     "".join(chance.choices("ab 語é", k=chance.randint(0, 120)))
                     for column in range(columns)] for _ in range(chance.randint(1, 8))]
            lines = self.text(select(*rows), COLUMNS=str(room)).splitlines()
            self.assertLessEqual(max(map(width, lines)), room)
            self.assertGreaterEqual(len(lines), len(rows))

    def test_a_row_too_wide_for_a_table_becomes_a_record(self):
        lines = self.text("SELECT * FROM runs", COLUMNS="80").splitlines()
        self.assertIn(["outcome", "fail"], [line.split() for line in lines])

    def test_colour_needs_a_terminal_and_yields_to_no_color(self):
        def on_terminal(**env):
            with Terminal([program(), "runs"], env=self.environment(**env)) as terminal:
                return terminal.rest()
        self.assertIn("\x1b[31mfail", on_terminal(TERM="xterm"))
        self.assertNotIn("\x1b", on_terminal(TERM="xterm", NO_COLOR="1"))
        self.assertNotIn("\x1b", on_terminal(TERM="dumb"))
        self.assertNotIn("\x1b", self.tracemine("runs", env={"TERM": "xterm"}).stdout)

    def test_control_codes_reach_no_format_raw(self):
        hostile = "a\x1b]0;title\x07\x1b[2J\rb\x08\x9bc"
        query = f"SELECT column1 AS \"{hostile}\" FROM ({select((hostile,))})"
        for name in ("table", "csv", "markdown"):
            self.assertNotRegex(self.text(query, "--format", name), "[\x1b\x07\r\x08\x9b]")
        self.assertEqual(self.tables("sql", query), [{hostile: hostile}])

    def test_a_csv_cell_cannot_become_a_formula(self):
        cells = ["=1+1", "+1", "-1+1", "@SUM(A1)", " =1", "\t=1"]
        rows = list(csv.reader(io.StringIO(
            self.text(select([*cells, -5, 'a,"b"\nc']), "--format", "csv"))))
        self.assertEqual(rows[1], [*("'" + cell for cell in cells), "-5", 'a,"b"\nc'])

    def test_markdown_keeps_trace_text_as_text(self):
        lines = self.text(select(["a|b\n<img> [x](y) `z`"]), "--format", "markdown").splitlines()
        self.assertEqual(lines[2:], [r"| a\|b &lt;img&gt; \[x\](y) \`z\` |"])

    def test_a_full_disk_is_an_error(self):
        for words in (["runs"], ["sql", "SELECT 1"], ["--help"]):
            with open("/dev/full", "w") as full:
                done = subprocess.run([program(), *words], stdout=full, stderr=subprocess.PIPE,
                                      env=self.environment(), text=True)
            self.assertEqual(done.returncode, 2)
            self.assertIn("cannot write", done.stderr)

    def test_slips_get_a_suggestion(self):
        self.assertIn("did you mean 'runs'", self.tracemine("rnus", status=2).stderr)
        self.assertIn("did you mean --limit", self.tracemine("runs", "--limt=1", status=2).stderr)
        self.assertIn("space between -n and", self.tracemine("runs", "-n5", status=2).stderr)
        self.assertIn("no option -z;", self.tracemine("runs", "-n", "5", "-z", status=2).stderr)
