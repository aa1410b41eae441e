"""What a trial of `run` starts with, and what it can see and reach."""

import http.server
import io
import json
import tarfile
import threading
import zipfile

from suites import SYSTEM_PATH, SuiteTest, contains, shell

FETCH = """python3 - <<'END'
import http.client, os, urllib.parse, urllib.request
def tunnel(host, port):
    proxy = urllib.parse.urlparse(os.environ["https_proxy"])
    connection = http.client.HTTPConnection(proxy.hostname, proxy.port)
    connection.set_tunnel(host, port)
    connection.request("GET", "/")
    return connection.getresponse()
def direct(host, port):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    return opener.open(f"http://{host}:{port}")
def usual(host, port):
    return urllib.request.urlopen(f"http://{host}:{port}/path", b"body")
for way, host, port in %r:
    try:
        print(globals()[way](host, port).read().decode())
    except OSError:
        print("refused")
END"""


class Greeter(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(self.path.encode() + body)

    do_POST = do_GET

    def log_message(self, *_):
        pass


class Workspaces(SuiteTest):
    def archive(self, name, *members):
        with tarfile.open(self.folder / "suite" / name, "w:gz") as archive:
            for path, kind, link in members:
                entry = tarfile.TarInfo(path)
                entry.type, entry.linkname = kind, link
                archive.addfile(entry, io.BytesIO())

    def test_trials_share_nothing_but_what_setup_made_once(self):
        self.case("a", "ls -A . ~ $TMPDIR | grep mark; cat stamp ~/cache; "
                       "touch mark ~/mark $TMPDIR/mark", [shell("test -f ~/cache")],
                  setup=["date +%N%s > stamp", "echo cached > ~/cache"])
        runs = self.tables(*self.words("--trials", 4, "-j", 2))["runs"]
        self.assertEqual([run["outcome"] for run in runs], ["pass"] * 4)
        (reply,) = {self.reply(run) for run in runs}
        self.assertRegex(reply, r"^\d+\ncached$")
        self.assertEqual([path.name for path in (self.folder / "suite/fixture").iterdir()], ["src"])
        self.assertEqual(list((self.folder / "tmp").iterdir()), [])

    def test_a_git_fixture_shows_nothing_after_its_revision(self):
        first = self.commit("suite/fixture")
        self.write("suite/fixture/src/app.txt", "the answer\n")
        second = self.commit("suite/fixture")
        self.git("suite/fixture", "tag", "solution")
        look = f"git log --all --format=%H; git cat-file -t {second}; git status -s; cat src/*"
        self.case("object", look, workspaceFixture={"git": "fixture", "revision": "HEAD~1"})
        self.case("short", look, workspaceFixture=f"fixture@{first[:10]}")
        files = (self.folder / "suite/fixture").rglob
        before = {path: path.read_bytes() for path in files("*") if path.is_file()}
        runs = self.night(env={"GIT_DIR": str(self.folder / "suite/fixture/.git")})
        self.assertEqual([self.reply(run) for run in runs.values()], [f"{first}\nold"] * 2)
        self.assertEqual({path: path.read_bytes() for path in files("*") if path.is_file()}, before)

    def test_a_suite_kept_in_its_own_fixture_does_not_reach_the_agent(self):
        self.write("app.txt", "old\n")
        self.git(".", "init", "-q")
        self.git(".", "add", "app.txt")
        self.git(".", "commit", "-qm", "before the suite")
        self.case("early", "git commit -q --allow-empty -m mine && git log --format=%s",
                  workspaceFixture="..@HEAD~1")
        self.case("late", "ls -A | grep -E 'app|git|suite'", workspaceFixture="..@HEAD")
        self.commit(".")
        self.assertEqual({name: self.reply(run) for name, run in self.night().items()},
                         {"early": "mine\nbefore the suite", "late": "app.txt"})
        self.case("folder", workspaceFixture="..")
        self.assertIn("folder.json: workspaceFixture: .. holds this suite",
                      self.tracemine(*self.words(), status=2).stderr)

    def test_archives_unpack_but_never_outside(self):
        victim = self.write("victim/file", "safe")
        self.archive("good.tgz", ("./d/f", tarfile.REGTYPE, ""), ("g", tarfile.LNKTYPE, "./d/f"))
        with zipfile.ZipFile(self.folder / "suite/good.zip", "w") as archive:
            archive.writestr("d/f", "")
            archive.writestr("g", "")
        self.archive("up.tgz", ("../" * 12 + str(victim), tarfile.REGTYPE, ""))
        self.archive("absolute.tgz", (str(victim), tarfile.REGTYPE, ""))
        self.archive("hard.tgz", ("f", tarfile.LNKTYPE, str(victim)))
        self.archive("link.tgz", ("d", tarfile.SYMTYPE, str(victim.parent)),
                     ("d/file", tarfile.REGTYPE, ""))
        self.write("suite/text.tgz", "no archive")
        names = [path.name for path in (self.folder / "suite").glob("*.*")]
        for name in names:
            self.case(name, checks=[shell("test -f d/f -a -f g")], workspaceFixture=name)
        self.assertEqual(self.outcomes(),
                         {name: "pass" if "good" in name else "invalid" for name in names})
        self.assertEqual(victim.read_text(), "safe")

    def test_the_harness_files_are_chosen_by_case_and_are_no_change(self):
        for name in ("rules/a.md", "db/b.md", "app.txt", "settings"):
            self.write(f"harness/{name}", "laid\n")
        self.harness(files=[{"from": "rules/", "to": ".claude"}, {"from": "app.txt", "to": "src/"},
                            {"from": "db", "to": ".claude/db", "when": {"category": "database"}},
                            {"from": "settings", "to": "~/.rc", "when": {"tag": ["x", "y"]}}])
        self.case("plain", checks=[contains("src/app.txt", "laid")], forbiddenPaths=["**"])
        self.case("database", "cat ~/.rc .claude/db/b.md", category="database", tags=["y"])
        self.case("edits", "echo mine > .claude/a.md", forbiddenPaths=["**"])
        runs = self.night()
        self.assertEqual([runs[name]["outcome"] for name in ("plain", "edits")], ["pass", "fail"])
        self.assertEqual(self.reply(runs["database"]), "laid\nlaid")
        loaded = [[payload["name"] for payload in self.payloads(runs[name], "context_loaded")]
                  for name in ("plain", "database")]
        self.assertEqual(loaded, [[".claude/a.md", "src/app.txt"],
                                  [".claude/a.md", "src/app.txt", ".claude/db/b.md", "~/.rc"]])

    def test_only_listed_variables_pass_and_checks_get_none_of_them(self):
        self.harness(env=["LISTED"])
        self.case("a", "echo $LISTED/$OTHER/$TRACEMINE_TURN/$TRACEMINE_MAX_ITERATIONS",
                  [shell('test -z "$LISTED$OTHER"')], maxIterations=7)
        run = self.night(env={"LISTED": "plain-words", "OTHER": "more-words"})["a"]
        self.assertEqual((run["outcome"], self.reply(run)), ("pass", "[REDACTED:env]//1/7"))

    def test_an_image_runs_through_the_container_engine(self):
        """The engine is a stand-in that notes its arguments and runs the command as it is."""
        self.write("bin/podman", f"""#!/usr/bin/python3
import json, os, sys
print(json.dumps(sys.argv), file=open("{self.folder}/calls", "a"), flush=True)
os.chdir(next(word for word in sys.argv if word.endswith("workspace:rw"))[9:].split(":")[0])
command = sys.argv[sys.argv.index("--") + 2:]
os.execvp(command[0], command)
""").chmod(0o755)
        self.harness("h.yaml", env=["KEY"])
        self.case("a", "echo new > f", [shell("grep new f")], image="toolchain:1", setup=["true"])
        outcomes = self.outcomes(harness="h.yaml", env={"PATH": f"{self.folder}/bin:{SYSTEM_PATH}",
                                                        "KEY": "some-value"})
        self.assertEqual(outcomes, {"a": "pass"})
        calls = list(map(json.loads, (self.folder / "calls").read_text().splitlines()))
        self.assertEqual([(call[call.index("--network") + 1], call[call.index("--") + 1],
                           "KEY" in call) for call in calls],
                         [("host", "toolchain:1", False), ("none", "toolchain:1", True),
                          ("none", "toolchain:1", False)])
        self.assertTrue(any(word.endswith(f"/empty:{self.folder}/suite:ro") for word in calls[1]))
        self.assertNotIn("some-value", str(calls))

    def test_a_sandbox_that_cannot_start_stops_the_night(self):
        self.write("bin/bwrap", "#!/bin/sh\necho 'bwrap: no namespaces' >&2; exit 1").chmod(0o755)
        self.case("a")
        env = {"PATH": f"{self.folder}/bin:{SYSTEM_PATH}"}
        done = self.tracemine("run", "suite", "--harness", "harness/h.yaml", status=2, env=env)
        self.assertRegex(done.stderr, r"(?s)cannot start: bwrap: no namespaces.*--sandbox none")
        self.assertEqual(self.value("SELECT count(*) FROM runs"), 0)
        run = self.night("--sandbox", "none", env=env)["a"]
        self.assertEqual(self.payloads(run, "run_started")[0]["setup"]["sandbox"], "none")


class Sandbox(SuiteTest):
    def setUp(self):
        super().setUp()
        self.need_sandbox()

    def server(self):
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Greeter)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        return server.server_address[1]

    def test_a_look_for_the_hidden_files_finds_nothing_wherever_the_harness_lies(self):
        for name in ("suite/hidden/a/t", "suite/hidden/b/t", "home/.netrc"):
            self.write(name, "needle\n")
        self.commit("suite")
        look = (f"grep -rlsa 'need''le' {self.folder} . ~; "
                f"find {self.folder} -name HEAD -o -name workspace; echo looked")
        self.case("a", look, [shell(f"test ! -e {self.folder}/suite/hidden/b")],
                  hiddenFiles="hidden/a", semanticRubric=[], title="needle")
        for place in ("h.yaml", "suite/h.yaml", "suite/harness/h.yaml", "home/h.yaml"):
            with self.subTest(place):
                self.harness(place, command=["sh", "-s", f"{self.folder}/suite/hidden/a/t"])
                run = self.night(harness=place, env={"HOME": str(self.folder / "home")})["a"]
                self.assertEqual((run["outcome"], self.reply(run)), ("pass", "looked"))

    def test_the_agent_has_no_privileges_and_mounts_are_read_only(self):
        self.write("tools/bin/hello", "#!/bin/sh\necho hello").chmod(0o755)
        self.write("data/d", "data\n")
        self.harness(mounts=["../tools"])
        places = " ".join(f"{self.folder}/{name}/new" for name in ("tools", "data", "harness"))
        self.case("a", f"hello; cat {self.folder}/data/d; id -un; grep CapEff /proc/self/status; "
                       f"test -w /usr && echo writable; touch {places}; true",
                  [shell("hello")], mounts=["../data"])
        run = self.night(env={"PATH": f"{self.folder}/tools/bin:{SYSTEM_PATH}"})["a"]
        self.assertEqual((run["outcome"], self.reply(run).split()),
                         ("pass", ["hello", "data", "agent", "CapEff:", "0" * 16]))
        self.assertEqual(list(self.folder.rglob("new")), [])

    def test_the_network_is_as_the_harness_and_the_case_say(self):
        listed, other = self.server(), self.server()
        here = "127.0.0.1"
        table = [
            (None, [("direct", here, listed)], ["refused"]),
            ("host", [("direct", here, listed)], ["/"]),
            (["localhost"], [("usual", "localhost", other), ("usual", here, other)],
             ["/pathbody", "refused"]),
            ([f"{here}:{listed}"], [("usual", here, listed), ("tunnel", here, listed),
                                    ("direct", here, other), ("tunnel", here, other)],
             ["/pathbody", "/", "refused", "refused"]),
        ]
        probe = FETCH % [("direct", here, listed)]
        for network, ways, answers in table:
            with self.subTest(network):
                self.harness(network=network)
                self.case("a", FETCH % ways, [shell(probe), shell(probe, network="Host")])
                run = self.night()["a"]
                self.assertEqual(self.reply(run).split(), answers)
                checks = self.payloads(run, "verification_passed")[-2:]
                self.assertEqual([check["output"] for check in checks], ["refused\n", "/\n"])
        self.assertEqual(self.payloads(run, "network_refused"), [{"host": f"{here}:{other}"}])
