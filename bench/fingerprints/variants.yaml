# One mistake under several verbosities, launchers and wrappings, in the form of causes.yaml.

pytest-styles:
  set: 4
  file: "test_@f@.py"
  run: pytest -p no:cacheprovider @(-q|-vv|--tb=short|--tb=line|--tb=native|-x -l)@ @src@
  causes:
    value: "def test_@v@(): int('abc')"
    less: "def test_@v@(): assert @n@ < 0"
    type: "def test_@v@(): len(@n@)"
    setup: "import pytest\n@pytest.fixture\ndef db(): @n@ % 0\ndef test_@v@(db): pass"
python-styles:
  set: 4
  file: "@f@.py"
  run: python3 @(|-u|-X dev)@ @src@
  frame: >-
    import asyncio, logging, sys, threading, unittest, concurrent.futures as c

    def @v@(*_): @body@

    @(@v@()|c.ThreadPoolExecutor().submit(@v@).result()|asyncio.run(asyncio.to_thread(@v@))|sys.exit(not unittest.TextTestRunner().run(unittest.FunctionTestCase(@v@)).wasSuccessful()))@
  causes:
    index: "[][@n@]"
    directory: open(".")
    exists: import os; os.mkdir("@w@"); os.mkdir("@w@")
    regex: import re; re.compile("@w@(")
    zip: import zipfile; zipfile.ZipFile(__file__)
    overflow: import math; math.exp(1@n@000)
    domain: import math; math.sqrt(-@n@)
    date: import datetime; datetime.date(1, 12 + @n@, 1)
    program-sox: import subprocess; subprocess.run(["sox9", "@w@"])
    program-dot: import subprocess; subprocess.run(["dot9", "@w@"])
    no-file: open("@w@")
node-styles:
  set: 4
  file: "@f@.@(cjs|mjs)@"
  run: node @src@
  frame: >-
    const fs = process.getBuiltinModule("fs"), cp = process.getBuiltinModule("child_process");

    function @v@() { @body@ }

    @(@v@()|Promise.resolve().then(@v@)|setTimeout(@v@)|try { @v@() } catch (cause) { throw new Error("gave up", {cause}) })@
  causes:
    length: new Array(-@n@)
    set-null: "null.size = @n@"
    bigint: 1n + @n@
    directory: fs.readFileSync(".")
    not-empty: fs.mkdirSync("@w@/a", {recursive:true}); fs.rmdirSync("@w@")
    argument: fs.readFileSync(undefined)
    json-end: JSON.parse("")
    child-2: 'cp.execSync("exit 2 ; @w@")'
    child-3: 'cp.execSync("exit 3 ; @w@")'
ruby-styles:
  set: 4
  file: "@f@.rb"
  run: ruby @(|-w)@ @src@
  frame: "def @v@\n @body@\nend\n@(@v@|begin; @v@; rescue; raise 'gave up'; end|Thread.new { @v@ }.join)@"
  causes:
    integer: Integer("abc")
    key: "{}.fetch(:a)"
    compare: "@n@ < 'a'"
    exists: Dir.mkdir("@w@"); Dir.mkdir("@w@")
go-styles:
  set: 4
  file: "@f@_test.go"
  run: go test -vet=off @(|-v)@ @src@
  frame: "package a\nimport \"testing\"\nfunc Test@C@(t *testing.T) { t.Log(\"starting\"); @body@ }"
  causes:
    slice: "@v@ := []int{}; _ = @v@[:@n@]"
    fatal: t.Fatalf("total is %d, want 1", @n@)
    unused: "@v@ := @n@"
rust-styles:
  set: 4
  before: cargo init -q --name app --vcs none
  file: src/main.rs
  run: export RUST_BACKTRACE=@(0|1)@; cargo run --offline @(|-q|-v|--message-format short)@
  frame: fn main() -> Result<(), Box<dyn std::error::Error>> { @body@ Ok(()) }
  causes:
    method: let @v@ = 1u8; @v@.save();
    borrow: let @v@ = vec![@n@]; @v@.push(1);
    semicolon: let @v@ = @n@ let @w@ = 1;
    macro: "@v@!();"
    open: std::fs::read("@f@")?;
    parse: '"a".parse::<u8>()?;'
    digits: '"999@n@".parse::<u8>()?;'
    overflow: let @v@ = std::env::args().count() as u8; let _ = @v@ + 255;
shell-styles:
  set: 4
  file: "@f@.sh"
  run: dash @(|-e|-x)@ @src@
  causes:
    unset: set -u; echo $@v@
    substitution: echo ${@v@//a/b}
    cd: cd @w@
    create: echo > @w@/@v@
    number: "[ a -eq @n@ ]"
    source: . ./@w@
    end: if true; then echo @v@
    awk: mawk 'BEGIN { @v@(@n@) }'
    sort: sort @w@
    head: head -n abc @w@
    date: date -d zz
    chmod: chmod 9@n@ .
    touch: touch @w@/@v@
    full: seq @n@ > /dev/full
    base64: echo '!@v@' | base64 -d
    timeout: timeout 1 ffmpeg9 @v@
    link: ln -s @v@ @v@; cat @v@
    sql-table: "@(sqlite3 @v@.db 'select * from users'|echo 'select * from users' > q; sqlite3 @v@.db < q)@"
c++-styles:
  set: 4
  file: "@f@.cpp"
  run: g++ @(|-Wall|-fdiagnostics-color=always|-fno-diagnostics-show-caret)@ @src@ && ./a.out
  causes:
    private: class @C@ { int a; } @v@; int main() { return @v@.a; }
    const: const int @v@ = 1; int main() { @v@ = @n@; }
    type: "@C@ @v@;"
    abstract: struct @C@ { virtual void f() = 0; } @v@;
    static-assert: static_assert(@n@ == 0);
    int: int main() { throw @n@; }
    no-main: int @v@;
tsc-styles:
  set: 4
  file: "@f@.ts"
  run: tsc --noEmit --strict --lib es5 @(|--pretty)@ @src@
  causes:
    any: function @v@(@w@) {}
    undefined: "function f(@v@?: string) { return @v@.length }"
