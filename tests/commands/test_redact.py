import json
import os
import random
import re
import subprocess

import yaml
from secret_samples import (ALNUM, BY_FIELD_OR_COLUMN, KEY, LOOK_ALIKES, SECRETS, SURROUNDINGS,
                            fill, leaks, shapes)
from support import ROOT, CommandTest, call, program, run_events

APART = "\n" + "#\n" * 8 + "# " * 150 + "\n"  # so that no sample is another's context
WINDOW_BYTES = 1 << 20


def drawn(samples, seed):
    rng = random.Random(seed)
    return [fill(surround(sample), rng) for sample in samples for surround in SURROUNDINGS.values()]


def one(sample, seed=1):
    return fill(sample, random.Random(seed))


class RedactTest(CommandTest):
    def redact(self, text, *words):
        if isinstance(text, bytes):
            return self.tracemine("redact", *words, self.write("input", text), stdin=b"").stdout
        return self.redact(text.encode(), *words).decode()

    def redact_each(self, texts):
        results = self.redact(APART.join(texts)).split(APART)
        self.assertEqual(len(results), len(texts))
        return results


class BuiltInRules(RedactTest):
    def test_secrets_go_in_every_surrounding(self):
        """A short random value can come out like a word, so one draw in 200 may stay."""
        cases = drawn(shapes() + SECRETS, seed=1)
        results = self.redact_each([text for text, _ in cases])
        missed = [result for (_, secrets), result in zip(cases, results)
                  if any(leaks(secret, result) for secret in secrets)]
        self.assertLessEqual(len(missed), len(cases) // 200, missed)

    def test_none_stays_that_is_marked_by_its_field_or_its_column(self):
        cases = drawn(BY_FIELD_OR_COLUMN, seed=7)
        results = self.redact_each([text for text, _ in cases])
        self.assertEqual([result for (_, secrets), result in zip(cases, results)
                          if any(leaks(secret, result) for secret in secrets)], [])

    def test_look_alikes_stay_in_every_surrounding(self):
        texts = [text for text, _ in drawn(LOOK_ALIKES, seed=2)]
        self.assertEqual([b for a, b in zip(texts, self.redact_each(texts)) if a != b], [])

    def test_only_the_secret_is_replaced(self):
        for sample, expected in [
            ("A_TOKEN=<a30> make: Error 2", "A_TOKEN=[REDACTED:token] make: Error 2"),
            ("pg://u:<a9>@<a6>@db.example.com", "pg://u:[REDACTED:password]@db.example.com"),
            ("?a=1&token=<a30>&b=2", "?a=1&token=[REDACTED:token]&b=2"),
            ("Pwd=<a12>;User Id=sa", "Pwd=[REDACTED:password];User Id=sa"),
            (r'{"password": "<a8>\"<a8>", "n": 1}', '{"password": "[REDACTED:password]", "n": 1}'),
            ("Cookie: theme=dark; sid=<a32>", "Cookie: theme=dark; sid=[REDACTED:cookie]"),
            ("(gh" "p_<a18>\x1b[1m<a18>)", "([REDACTED:github])"),
            ("user,token,n\nbob,<a20>,1\n\n1,2", "user,token,n\nbob,[REDACTED:token],1\n\n1,2"),
            ("é <<z6>@example.com>.", "é <[REDACTED:email]>."),
            (f"-----BEGIN {KEY}-----\n<b64>\n<b64>\n-----END {KEY}-----\nid <~a30>",
             f"-----BEGIN {KEY}-----\n[REDACTED:private-key]\n-----END {KEY}-----\nid "),
        ]:
            with self.subTest(sample):
                text, _ = one(sample)
                tail = text[-30:] if "<~" in sample else ""
                self.assertEqual(self.redact(text), expected + tail)

    def test_an_unknown_token_is_found_at_every_offset(self):
        token = "zq_" + "aB3" * 11
        texts = [f"{'.' * before} {token}{' ' * after}"
                 for before in range(130) for after in (0, 50)]
        self.assertEqual(self.redact_each(texts),
                         [text.replace(token, "[REDACTED:token]") for text in texts])

    def test_json_stays_valid_at_every_depth(self):
        rng = random.Random(3)
        texts = [json.dumps(json.dumps({"a": fill(sample, rng)[0], "b": 1})) for sample in SECRETS]
        for result in self.redact_each(texts):
            self.assertEqual(json.loads(json.loads(result))["b"], 1)

    def test_redacting_again_changes_nothing(self):
        rng = random.Random(4)
        texts = [text for text, _ in drawn(shapes() + SECRETS + LOOK_ALIKES, seed=4)]
        scraps = (text[rng.randrange(len(text)):][:rng.randrange(90)] for text in texts * 4)
        once = self.redact("".join(scraps))
        self.assertIn("[REDACTED:", once)
        self.assertEqual(self.redact(once), once)

    def test_every_trigger_repeated_is_searched_to_the_end(self):
        """This also compiles every rule, which is otherwise done on first use."""
        rules = yaml.safe_load((ROOT / "ingest" / "secrets.yaml").read_text())["rules"]
        units = [re.sub(r"\(\?[:i]\)?|\\b|[\\()?]|\[(.)[^]]*\]", lambda found: found[1] or "", part)
                 for rule in rules for part in rule["trigger"].split("|")]
        units += ["token>", "token=", 'key="', "cookie: a=", "a@a.", "://a:", "\\", "\x1b["]
        units += ["a,token\n", "keys:\n ", "(token) VALUES (", '"columns":["token"],"rows":[["',
                  "password.fill('", '"selector":"passw', 'token=["a1b2c3d4",',
                  '["a","token"],', '["token"]\n', '"token",', ']],"columns":["token"]',
                  "<th>token</th>", "   token\n0  a1b2c\n", "(token) VALUES (?)[(", "$ cat token\n"]
        text, (secret,) = one("\npassword=<a16>\n")
        result = self.redact("".join(unit * (8000 // len(unit)) + text for unit in units if unit))
        self.assertEqual((result.count(secret), result.count("[REDACTED:unchecked]")), (0, 0))


class Streams(RedactTest):
    def test_any_bytes_are_copied(self):
        noise = b"\xef\xbb\xbf\r\n" + bytes(range(256)) * 9000 + b"\xff\\"
        text, _ = one(" token=<a30>")
        self.assertEqual(self.redact(noise + text.encode()), noise + b" token=[REDACTED:token]")

    def test_a_secret_across_the_edge_of_the_window_goes_whole(self):
        key, _ = one(f"-----BEGIN {KEY}-----\n" + "<b64>\n" * 25 + f"-----END {KEY}-----\n")
        token, _ = one(",gh" "p_<a36>")
        for unit in (key, token):
            count = 2 * WINDOW_BYTES // len(unit)
            self.assertTrue(self.redact(unit * count) == self.redact(unit) * count)

    def test_a_silent_pipe_is_passed_on_and_a_key_may_go_on_later(self):
        start, _ = one(f"-----BEGIN {KEY}-----\n<b64>\n")
        rest, (secret,) = one("<b64>\n", seed=2)
        with subprocess.Popen([program(), "redact"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                              text=True, cwd=self.folder, env=self.environment()) as child:
            child.stdin.write(start)
            child.stdin.flush()
            self.assertIn("BEGIN", child.stdout.readline())
            child.stdin.write(rest)
            child.stdin.close()
            self.assertFalse(leaks(secret, child.stdout.read()))

    def test_files_are_read_in_order_and_nothing_else_is_printed(self):
        done = self.tracemine("redact", self.write("a", "1\n"), "-", self.write("b", "3"),
                              stdin="a@example.com\n")
        self.assertEqual((done.stdout, done.stderr), ("1\n[REDACTED:email]\n3", ""))

    def test_a_terminal_is_told_the_count(self):
        ours, theirs = os.openpty()
        subprocess.run([program(), "redact"], input=b"a@example.com b@example.com", stderr=theirs,
                       stdout=subprocess.DEVNULL, cwd=self.folder, check=True)
        self.assertIn(b"2 secrets redacted", os.read(ours, 200))
        os.close(ours)
        os.close(theirs)

    def test_what_cannot_be_read_is_named(self):
        self.write("wide", "password".encode("utf-16"))
        for name, cause in [("none", "No such file"), (".", "directory"), ("wide", "UTF-16")]:
            self.assertIn(cause, self.tracemine("redact", name, status=2).stderr)


class TeamRules(RedactTest):
    def settings(self, **section):
        self.write("tracemine.yaml", yaml.safe_dump({"redaction": section}))

    def test_a_rule_may_be_written_in_several_ways(self):
        for rules, expected in [
            (r"EMP-\d+", "[REDACTED:custom] é"),
            ([{"id": "staff", "pattern": r"EMP-(?<secret>\d+)"}], "EMP-[REDACTED:staff] é"),
            ([{"Name": 'a "b"', "regex": "^EMP"}], "[REDACTED:a--b-]-42 é"),
            ([r"\xA9"], "EMP-42 [REDACTED:custom]"),
            (["[A-Z]+"], "[REDACTED:custom]-42 é"),
        ]:
            with self.subTest(rules):
                self.settings(rules=rules)
                self.assertEqual(self.redact("EMP-42 é"), expected)

    def test_what_is_allowed_stays(self):
        self.settings(allow=[r"@example\.com$", r"demo_token=\w+"])
        kept, _ = one("a@example.com demo_token=<a20> ")
        text, _ = one("a@example.org token=<a20>")
        self.assertEqual(self.redact(kept + text), kept + "[REDACTED:email] token=[REDACTED:token]")

    def test_what_a_rule_gives_up_on_is_dropped(self):
        line, dropped = "a" * 200 + "b\n", "[REDACTED:unchecked]"
        for rule, text, expected in [
            (r"(?:a|aa)+(?:a|aa)+$", f"one\n{line}aaa\n", f"one\n{dropped}\n[REDACTED:custom]\n"),
            (r"(?:a|aa|\s)+(?:a|aa)+$", f"one\n{line}two\n", dropped),  # it may span lines
            (r"(?:^|\])\Kx", "one\n" + "x" * 30 + "\ntwo\n", f"one\n{dropped}\ntwo\n"),
        ]:
            with self.subTest(rule):
                self.settings(rules=[rule])
                self.assertEqual(self.redact(text), expected)

    def test_a_bad_rule_is_refused_with_its_place(self):
        for section, cause in [({"rules": ["a("]}, "not a regular expression"),
                               ({"rules": [{"id": "a"}]}, "pattern"),
                               ({"rules": [{"patern": "a"}]}, "did you mean 'pattern'"),
                               ({"allow": [".*"]}, "empty text"),
                               ({"rule": ["a"]}, "did you mean 'rules'")]:
            with self.subTest(section):
                self.settings(**section)
                self.assertRegex(self.tracemine("redact", status=2).stderr,
                                 rf"tracemine.yaml:\d+: .*{cause}")


class Events(RedactTest):
    def test_a_members_name_marks_its_value(self):
        rng = random.Random(5)
        a, b, c, d = ("".join(rng.choices(ALNUM, k=24)) for _ in range(4))
        given = {"apiKey": a, "Authorization": f"Bearer {b}", "Cookie": f"lang=en; sid={c}",
                 "argv": ["--token", d], "password": "sunshine", "max_tokens": 4096, "key": "Enter"}
        self.ingest(run_events("r", steps=call(given)))
        stored = self.value("SELECT payload_json FROM trace_event WHERE sequence = 1")
        self.assertEqual(json.loads(stored)["input"], given | {
            "apiKey": "[REDACTED:secret]", "Authorization": "Bearer [REDACTED:token]",
            "Cookie": "lang=en; sid=[REDACTED:cookie]", "argv": ["--token", "[REDACTED:token]"],
            "password": "[REDACTED:password]"})

    def test_an_output_is_read_below_its_command_wherever_a_file_is_divided(self):
        rng = random.Random(6)
        printing = ("echo $DEPLOY_TOKEN", 'cd app && echo "${DB_PASSWORD}"', "gh auth token",
                    "printenv SERVICE_API_KEY", "cat /run/secrets/db_password")
        harmless = ("git rev-parse HEAD", "echo $BUILD_ID", "cat token_count.py | md5sum")
        steps, wanted = [], []
        for number in range(4000):  # several pieces, most of whose bytes lie after a request
            command = rng.choice(printing + harmless)
            value = "".join(rng.choices("0123456789abcdef", k=32))
            steps += call(command, value + "\n", note="ab cd " * 100)
            wanted.append(("[REDACTED:secret]" if command in printing else value) + "\n")
        self.ingest(run_events("r", steps=steps))
        stored = self.sql("SELECT output FROM tool_calls ORDER BY sequence")
        self.assertEqual([row["output"] for row in stored], wanted)

    def test_each_of_several_open_calls_is_read_with_its_own_command(self):
        secret, commit = (random.Random(seed).randbytes(20).hex() for seed in (1, 2))
        asked = {"a": "echo $CI_TOKEN", "b": "git rev-parse HEAD"}
        steps = [("tool_requested", {"call_id": name, "input": {"command": command}})
                 for name, command in asked.items()]
        steps += [("tool_completed", {"call_id": name, "output": output})
                  for name, output in (("a", secret), ("b", commit))]
        self.ingest(run_events("r", steps=steps))
        self.assertEqual([row["output"] for row in self.sql("SELECT output FROM tool_calls")],
                         ["[REDACTED:secret]", commit])

    def stored_inputs(self, inputs):
        self.ingest(run_events("r", steps=[step for given in inputs for step in call(given)]))
        return [json.loads(row["input"]) for row in self.sql("SELECT input FROM tool_calls")]

    def test_a_secret_goes_by_its_column_or_its_field_and_nothing_else_does(self):
        forms = [
            '{"values": [["user", "password"], ["ann", "%s"]]}',
            '{"values": [["Staff"], [], ["Password", "User", "Note"], ["%s", "ann"]]}',
            '{"data": [[1, "%s"]], "schema": {"fields": [{"name": "n"}, {"name": "password"}]}}',
            '{"types": ["int", "text"], "cols": ["n", "password"], "rows": [[1, "%s"]]}',
            '{"pairs": [["password", "%s"], ["host", "database"]]}',
            '{"label": "Password", "value": "%s"}',
        ]
        typed = [
            '{"element": "Password input", "selector": "#p", "text": "%s"}',
            '{"fields": [{"name": "Password", "type": "textbox", "value": "%s"}]}',
            '{"by": "css", "value": "#password", "text": "%s"}',
        ]
        given = [form % one("<w>")[0] for form in forms + typed]
        given += [form % one("basic <q>")[0] for form in typed]
        self.assertEqual(self.stored_inputs(map(json.loads, given)),
                         [json.loads(form % "[REDACTED:password]") for form in forms + typed * 2])

    def test_look_alikes_of_columns_and_fields_stay(self):
        inputs = [{"rows": [["id", "integer"], ["password", "text"], ["email", "citext"]]},
                  {"rows": [[1, "Reset password"], [2, "Deploy"]]},
                  {"hide": ["password"], "commands": [["make", "test"]]},
                  {"element": "Forgot password link", "text": "Forgot your password?"},
                  {"selector": "#password-error", "text": "This field is required"}]
        self.assertEqual(self.stored_inputs(inputs), inputs)

    def test_reindex_finds_nothing_new_in_named_values(self):
        rng = random.Random(6)
        inputs = [{name: fill(sample, rng)[0][:200] for name in ("key", "token", "password")}
                  for sample in SECRETS]
        self.ingest(run_events("r", steps=[step for given in inputs for step in call(given)]))
        query = "SELECT payload_json FROM trace_event ORDER BY sequence"
        stored = self.sql(query)
        self.tracemine("reindex")
        self.assertEqual(self.sql(query), stored)
