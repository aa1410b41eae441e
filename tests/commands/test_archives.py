"""Runs inside gzip, zstd, tar and zip."""

import gzip
import io
import random
import subprocess
import tarfile
import zipfile

from support import CommandTest, json_lines, night


def tar_of(members):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return out.getvalue()


def zip_of(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def zstd(content):
    return subprocess.run(["zstd", "-c"], input=content, capture_output=True, check=True).stdout


def trial(name, filler=b""):
    """A Harbor trial whose trajectory comes before the file that makes it one."""
    steps = ('[{"step_id":1,"source":"agent",'
             '"tool_calls":[{"tool_call_id":"c","function_name":"f"}]}]')
    return {f"job/{name}/agent/trajectory.json":
            f'{{"schema_version":"ATIF-v1.6","session_id":"{name}","steps":{steps}}}'.encode(),
            f"job/{name}/artifacts/filler.bin": filler,
            f"job/{name}/result.json":
            (f'{{"id":"{name}","trial_name":"{name}","task_name":"t",'
             '"verifier_result":{"rewards":{"reward":1}}}').encode()}


class Archives(CommandTest):
    def test_each_packing_gives_the_store_of_the_plain_files(self):
        first, second = (json_lines(night(seed=seed, batch="b")).encode() for seed in (1, 2))
        members = {"night/a.jsonl": first, "../night/deep/b.jsonl": second, "README": b"hello"}
        self.tracemine("ingest", "-", stdin=first + second)
        forms = {
            "gz": gzip.compress(first) + gzip.compress(second), "zst": zstd(first) + zstd(second),
            "tar": tar_of(members), "tgz": gzip.compress(tar_of(members)), "tzst":
            zstd(tar_of(members)), "zip": zip_of(members), "nested":
            zip_of({"a.gz": gzip.compress(first), "b.tar": tar_of({"b": second})})
        }
        for name, content in forms.items():
            for source in (self.write(f"packed.{name}", content), "-"):
                with self.subTest(name, source=source):
                    db = self.folder / f"{name}{source == '-'}.db"
                    self.tracemine("--db", db, "ingest", source, stdin=content)
                    self.assertEqual(self.views(db), self.views())

    def test_an_archive_cut_short_gives_up_what_it_holds_and_says_so(self):
        rng = random.Random(1)
        files = {
            f"{seed}.jsonl": json_lines(night(60, seed, task=rng.randbytes(900).hex())).encode()
            for seed in range(4)
        }
        whole = b"".join(files.values())
        for name, content in {"gz": gzip.compress(whole), "zst": zstd(whole), "tar": tar_of(files),
                              "tgz": gzip.compress(tar_of(files)), "zip": zip_of(files)}.items():
            with self.subTest(name):
                self.write(name, content[:len(content) * 2 // 3])
                done = self.tracemine("--db", f"{name}.db", "ingest", name, status=2)
                self.assertIn("cut short", done.stderr)
                runs = self.value("SELECT count(*) FROM runs", self.folder / f"{name}.db")
                self.assertTrue(100 < runs < 240, runs)

    def test_trials_stay_whole_in_an_archive_larger_than_memory_holds(self):
        members = {}
        for number in range(12):
            members |= trial(f"t__{number}", bytes(7 << 20))
        self.tracemine("ingest", self.write("job.tar", tar_of(members)))
        self.assertEqual(
            self.sql(
                "SELECT source, outcome, tool_calls, count(*) AS n FROM runs GROUP BY 1, 2, 3"),
            [{"source": "harbor", "outcome": "pass", "tool_calls": 1, "n": 12}])

    def test_a_very_large_member_is_read_as_a_stream(self):
        padded = b"\n".join(
            json_lines(night(3, seed)).encode() + b" " * (24 << 20) for seed in range(3))
        members = {"a.jsonl": padded, "b.jsonl": json_lines(night(2, 9)).encode()}
        self.tracemine("ingest", self.write("big.zip", zip_of(members)))
        self.assertEqual(self.value("SELECT count(*) FROM runs"), 11)

    def test_archives_within_archives_have_a_limit(self):
        content = json_lines(night()).encode()
        for _ in range(4):
            content = zip_of({"inner": content})
        self.assertIn("limit of 3 levels",
                      self.tracemine("ingest", self.write("z", content), status=2).stderr)
