# Small programs that are broken on purpose: tool -> how to run it -> cause -> source.
#
# @v@ and @w@ stand for variables, @C@ for a class, @f@ for a file's stem, @n@ for a number, @src@
# for the source file and @url@ for a local server that answers with the status in the path.
# `frame` surrounds each source at @body@. Without `file`, a source is part of the command.
# @(a|b)@ is one of a and b. Each `set` was scored before the rules were mended on it, and no rule
# was written for the tools of sets 1 and 2.

lua:
  set: 1
  file: "@f@.lua"
  run: lua5.4 @src@
  causes:
    call-nil: "@v@(@n@)"
    index-nil: "local @v@; print(@v@.x)"
    arithmetic: "print(@v@ + @n@)"
    syntax: "if @v@ print(1) end"
    module-socket: require "socket"
    module-lpeg2: require "lpeg2"
    open: assert(io.open("@f@.txt"))
    argument: string.rep()
ocaml:
  set: 1
  file: "@f@.ml"
  run: ocaml @src@
  causes:
    unbound-value: let () = print_int @v@
    type: let @v@ = @n@ + "a"
    syntax: let @v@ = = @n@
    module-lwt: open Lwt
    module-yojson: open Yojson
    not-found: let @v@ = List.assoc @n@ []
    division: let @v@ = @n@ / 0
    open: let _ = open_in "@f@.txt"
guile:
  set: 1
  file: "@f@.scm"
  run: guile --no-auto-compile @src@
  causes:
    unbound: (display @v@)
    wrong-type: (car @n@)
    range: (vector-ref (vector 1) @n@)
    open: (open-input-file "@f@.txt")
    module-json: (use-modules (json))
    module-fibers: (use-modules (fibers))
nasm:
  set: 1
  file: "@f@.asm"
  run: nasm -f elf64 @src@
  causes:
    undefined: jmp @v@
    operands: mov rax, bl
    include: '%include "@w@.inc"'
    redefined: "@v@: nop\n@v@: nop"
    instruction: "@v@ @w@ @n@"
gawk:
  set: 1
  file: "@f@.awk"
  run: gawk -f @src@
  causes:
    function: BEGIN { @v@(@n@) }
    division: BEGIN { @v@ = 0; print @n@ / @v@ }
    syntax: BEGIN { @v@ = = @n@ }
    scalar: BEGIN { @v@ = 1; @v@[@n@] = 2 }
    string: BEGIN { print "@v@ }
    redirect: BEGIN { print 1 > "@w@/@f@" }
valac:
  set: 1
  file: "@f@.vala"
  run: valac -C @src@
  frame: void main() { @body@ }
  causes:
    name: print("%d", zz@v@);
    convert: int @v@ = "a";
    semicolon: int @v@ = @n@ return;
    twice: int @v@ = 1; int @v@ = 2;
    type: "@C@ @v@;"
protoc:
  set: 1
  file: "@f@.proto"
  run: protoc -o out.bin @f@.proto
  frame: 'syntax = "proto3"; message @C@ { @body@ }'
  causes:
    type: "@w@ @v@ = 1;"
    number: int32 @v@ = 1; int32 @w@ = 1;
    semicolon: int32 @v@ = 1
    twice: int32 @v@ = 1; int32 @v@ = 2;
    zero: int32 @v@ = 0;
bison:
  set: 1
  file: "@f@.y"
  run: bison @src@
  causes:
    symbol: "%%\n@v@: @w@;"
    empty: "%token @v@\n%%"
    directive: "%zz@v@\n%%\na: ;"
    range: "%%\n@v@: { $$ = $@n@; };"
    brace: "%%\n@v@: { ;"
tclsh:
  set: 1
  file: "@f@.tcl"
  run: tclsh @src@
  causes:
    variable: puts $@v@
    procedure: "@v@ @n@"
    division: expr {@n@ / 0}
    package-tls: package require tls
    package-yaml: package require yaml
    open: open @f@.txt
    arguments: proc @v@ {a} {}; @v@
    integer: set @v@ abc; incr @v@
jq:
  set: 1
  file: "@f@.jq"
  run: jq -n -f @src@
  causes:
    function: "@v@(@n@)"
    index: "@n@ | .@v@"
    iterate: "@n@ | .[]"
    add: '@n@ + "@v@"'
    syntax: ".@v@ | | @n@"

go:
  file: "@f@.go"
  run: go run @src@
  frame: "package main\nimport \"os\"\n@body@\nvar _ = os.Args"
  causes:
    undefined: func main() { println(@v@) }
    unused: "func main() { @v@ := @n@ }"
    type: func main() { var @v@ int = "a"; println(@v@) }
    index: "func main() { @v@ := []int{}; println(@v@[@n@]) }"
    nil-map: func main() { var @v@ map[int]int; @v@[@n@] = 1 }
    nil-pointer: func main() { var @v@ *int; println(*@v@) }
    deadlock: func main() { <-make(chan int) }
    open: func main() { _, e := os.Open("@f@"); panic(e) }
    package-mux: "import \"example.org/mux\"\nfunc main() { mux.New() }"
    return: "func @v@() int {}\nfunc main() {}"
go-test:
  file: "@f@_test.go"
  run: go test @src@
  frame: "package a\nimport \"testing\"\nfunc Test@C@(t *testing.T) { @body@ }"
  causes:
    want: t.Errorf("got %d, want 1", @n@)
ruby:
  file: "@f@.rb"
  run: ruby @src@
  causes:
    name: puts @v@
    nil: nil.upcase
    division: "def @v@; @n@ / 0; rescue => e; raise if @n@.odd?; raise 'could not go on'; end; @v@"
    gem-rails: require "rails"
    gem-sinatra: require "sinatra"
    open: File.read("@f@")
    constant: "@C@.new"
    arguments: def @v@(a); end; @v@
    syntax: def @v@(
rspec:
  file: "@f@_spec.rb"
  run: rspec @src@
  frame: "describe('@w@') { it('@v@') { @body@ } }"
  causes:
    equal: expect(@n@).to eq(1)
    key: "{}.fetch(:a)"
php:
  file: "@f@.php"
  run: php @src@
  frame: <?php @body@
  causes:
    function: "@v@(@n@);"
    class: new @C@();
    syntax: $@v@ = @n@ echo 1;
    division: try { intdiv(@n@, 0); } catch (Error $e) { throw @n@ % 2 ? $e:new Exception("wrapped", 0, $e); }
    type: function @v@(int $@w@) {} @v@("a");
    require: require "@w@.php";
    call-on-null: $@v@ = null; $@v@->save();
phpunit:
  file: "@C@Test.php"
  run: phpunit @src@
  frame: <?php class @C@Test extends PHPUnit\Framework\TestCase { function test@v@() { @body@ } }
  causes:
    same: $this->assertSame(1, @n@);
    truth: $this->assertTrue(false);
perl:
  file: "@f@.pl"
  run: perl @src@
  causes:
    strict: use strict; print $@v@;
    subroutine: "@v@(@n@);"
    module-moose: use Mooose;
    module-dancer: use Dancer2::Core;
    division: my $@v@ = 0; print @n@ / $@v@;
    method: "@C@->new;"
    open: 'open(my $h, "<", "@f@") or die "cannot open @f@: $!";'
csharp:
  file: "@f@.cs"
  run: mcs -out:a.exe @src@ && mono a.exe
  frame: class @C@ { static void Main() { @body@ } }
  causes:
    name: System.Console.Write(@v@);
    convert: int @v@ = "a";
    null-reference: string @v@ = null; @v@.Trim();
    format: try { int.Parse("a"); } catch (System.Exception e) { if (@n@ % 2 == 0) throw; throw new System.Exception("wrapped", e); }
    open: System.IO.File.ReadAllText("@f@");
java:
  file: "@C@.java"
  run: java @src@
  frame: class @C@ { public static void main(String[] a) throws Exception { @body@ } }
  causes:
    types: int @v@ = "a";
    twice: int @v@; int @v@;
    uninitialised: int @v@; @v@++;
    package-gson: com.google.gson.Gson @v@;
    index: int[] @v@ = {}; @v@[@n@] = 1;
    open: new java.io.FileReader("@f@");
    no-file: java.nio.file.Files.size(java.nio.file.Path.of("@f@"));
clang:
  file: "@f@.c"
  run: clang @src@ && ./a.out
  causes:
    undeclared: int main() { return @v@; }
    header-uv2: "#include <uv2.h>"
    member: struct @v@ { int a; } s; int main() { return s.b; }
    assertion: "#include <assert.h>\nint main() { int @v@ = @n@; assert(@v@ == 0); }"
g++:
  file: "@f@.cpp"
  run: g++ @src@ && ./a.out
  causes:
    call: void @v@(int); int main() { @v@(); }
    convert: int @v@ = "a";
    range: "#include <array>\nint main() { std::array<int, 1>().at(@n@); }"
rustc:
  file: "@f@.rs"
  run: rustc --edition 2021 -o a.out @src@ && ./a.out
  causes:
    immutable: fn main() { let @v@ = 1; @v@ = @n@; }
    crate-serde: "use serde::Serialize; fn main() {}"
    crate-tokio: "use tokio::spawn; fn main() {}"
    unwrap: "fn main() { None::<u8>.unwrap(); }"
    open: 'fn main() { std::fs::read("@f@").unwrap(); }'
    is-directory: 'fn main() { std::fs::read(".").unwrap(); }'
    assertion: fn main() { assert_eq!(@n@, 0); }
node:
  file: "@f@.mjs"
  run: node @src@
  causes:
    function: const @v@ = @n@; @v@();
    iterable: const @v@ = @n@; for (const x of @v@);
    json: JSON.parse("{" + " ".repeat(@n@))
    package-zod: import "zod"
    own-file: import "./@w@.mjs"
    open: import fs from "fs"; fs.readFileSync("@f@")
    stack: function @v@() { @v@() } @v@()
    assertion: import a from "assert"; a.strictEqual(@n@, 0)
    twice: let @v@; let @v@;
jest:
  file: "@f@.test.js"
  run: echo {} > package.json; jest
  frame: test("@w@", () => { @body@ })
  causes:
    be: expect(@n@).toBe(0)
    contain: expect(["@v@"]).toContain(@n@)
    module-lodash: require("lodash9")
    timeout: return new Promise(() => {}) }, 20, () => {
mocha:
  file: "@f@.js"
  run: mocha @src@
  frame: it("@w@", () => { @body@ })
  causes:
    deep: require("assert").deepStrictEqual([@n@], [])
    constant: const @v@ = 1; @v@ = 2
python:
  file: "@f@.py"
  run: python3 @src@
  causes:
    arguments: "def @v@(@w@): pass\n@v@()"
    too-many: "def @v@(): pass\n@v@(@n@)"
    import-name: from os import @v@
    json: import json; json.loads(" " * @n@)
    recursion: "def @v@(): @v@()\n@v@()"
    unittest: "import unittest\nclass @C@(unittest.TestCase):\n def test_@v@(s): s.assertEqual(@n@, 0)\nunittest.main()"
    argparse: import argparse as a; p = a.ArgumentParser(); p.add_argument("@v@"); p.parse_args()
    table: import sqlite3; sqlite3.connect("").execute("select * from users")
bash:
  file: "@f@.sh"
  run: bash @src@
  causes:
    unbound: set -u; echo $@v@
    cd: cd @f@
    syntax: if true; fi
    quote: echo "@v@
    integer: "[ a -eq @n@ ]"
    division: echo $((@n@ / 0))
    not-executable: touch @w@; ./@w@
    parameter: ": ${@v@:?}"
sqlite3:
  file: "@f@.sql"
  run: sqlite3 -bail < @src@
  causes:
    column: select total;
    syntax: selec @n@;
    unique: create table t(a unique); insert into t values (@n@), (@n@);
git:
  before: git init -q . && git commit -q --allow-empty -m first
  causes:
    branch-exists: git branch @f@ && git branch @f@
    revision: git log @f@
    merge: git merge @f@
    remote: git push @f@ HEAD
    delete: git branch -d @f@
    switch: git switch @f@
    apply: echo @v@ > @f@.diff; git apply @f@.diff
commands:
  causes:
    cat: cat @f@
    ls: ls @f@
    rm: mkdir @f@; rm @f@
    mkdir: mkdir @f@ @f@
    tar: tar xf @f@
    gzip: echo @n@ > @f@.gz; gzip -d @f@.gz
    sed: sed s/@v@/ < /dev/null
    grep: grep -E '(@v@' /dev/null
    chown: chown zz@v@ .
    unzip: unzip @f@
    sh-yarn: sh -c yarn9
    wget-404: wget @url@/404/@f@
    wget-500: wget @url@/500/@f@
    clone-403: git clone @url@/403/@f@.git
    clone-502: git clone @url@/502/@f@.git
    pip-left: python3 -m pip download --no-index leftpad
    pip-file: python3 -m pip download --no-index -r @f@.txt
    npm-json: echo '{@v@' > package.json; npm install --offline
    cargo-manifest: cargo build --offline
    maven-pom: mvn -o -q compile
    ninja-target: touch build.ninja; ninja @f@
cmake:
  file: CMakeLists.txt
  run: cmake -B out .
  frame: "cmake_minimum_required(VERSION 3.10)\nproject(@f@ NONE)\n@body@"
  causes:
    package-fmt: find_package(fmt9 REQUIRED)
    package-grpc: find_package(grpc9 REQUIRED)
    directory: add_subdirectory(@w@)
terraform:
  file: "@f@.tf"
  run: terraform validate
  causes:
    variable: output "a" { value = var.@v@ }
    argument: variable "@v@" { @w@ = @n@ }
    block: "@v@ {}"
tsc:
  file: "@f@.ts"
  run: tsc --noEmit --types "" @src@
  causes:
    arguments: function @v@(a = 1) {} @v@(1, @n@)
    module-rxjs: import {a} from "rxjs9"
    own-file: import {a} from "./@w@"
cargo-test:
  before: cargo init -q --lib --name app --vcs none
  file: src/lib.rs
  run: cargo test --offline
  frame: "#[test] fn @v@() { @body@ }"
  causes:
    not-equal: assert_ne!(@n@, @n@)
    expect: None::<u8>.expect("stock is loaded");
pytest:
  file: "test_@f@.py"
  run: pytest -p no:cacheprovider @src@
  causes:
    raises: "import pytest\ndef test_@v@():\n with pytest.raises(OSError): pass"
    member: "def test_@v@(): assert @n@ in [0]"
    syntax: "def test_@v@(:"
    chain: "def test_@v@():\n try: [][@n@]\n except Exception:\n  if @n@ % 2: raise\n  raise OSError('wrapped')"

# A second set without rules, added after the general rule had been mended on the first.
elixir:
  set: 2
  file: "@f@.exs"
  run: elixir @src@
  causes:
    function: "@C@.@v@(@n@)"
    match: "{:ok, _} = {:error, @n@}"
    arithmetic: "@v@ = Enum.at([], 0); IO.puts(@v@ + @n@)"
    open: File.read!("@f@")
    terminator: if true do @n@
erlc:
  set: 2
  file: a.erl
  run: erlc @src@
  frame: "-module(a).\n-export([f/0]).\n@body@"
  causes:
    function: f() -> @v@(@n@).
    variable: f() -> @C@.
    syntax: f() -> @v@ @n@.
    include: "-include(\"@f@.hrl\").\nf() -> 1."
fish:
  set: 2
  file: "@f@.fish"
  run: fish --no-config @src@
  causes:
    command-yarn: yarn9 @v@
    command-bun: bun9 @v@
    end: if true; echo @v@
    cd: cd @f@
    math: math @n@ / 0
meson:
  set: 2
  file: meson.build
  run: meson setup out
  frame: "project('@f@')\n@body@"
  causes:
    variable: message(@v@)
    function: "@v@()"
    program-ragel: find_program('ragel9')
    program-swig: find_program('swig9')
    directory: subdir('@w@')
as:
  set: 2
  file: "@f@.s"
  run: as @src@
  causes:
    instruction: "@v@ $@n@"
    directive: .zz@v@ @n@
    twice: "@v@: nop\n@v@: nop"
    register: mov %zz, %eax
m4:
  set: 2
  file: "@f@.m4"
  run: m4 -E @src@
  causes:
    include: include(@w@)
    string: "`@v@"
    arguments: define(@v@, @n@
xmllint:
  set: 2
  file: "@f@.xml"
  run: xmllint --noout @src@
  causes:
    mismatch: <@v@></@w@>
    entity: <a>&@v@;</a>
    attribute: <a @v@="1" @v@="2"/>
    empty: "@v@"
rsync:
  set: 2
  run: rsync --version > /dev/null && @body@
  causes:
    source: rsync @f@ @w@
    target: touch a; rsync a @f@/@w@/@v@/
    option: rsync --zz@v@ a b
openssl:
  set: 2
  run: openssl version > /dev/null && @body@
  causes:
    no-file: openssl dgst @f@
    decrypt: echo @v@@w@@v@@w@@v@ | openssl enc -d -aes256 -pbkdf2 -k @n@
    number: openssl rand @v@
tcsh:
  set: 2
  file: "@f@.csh"
  run: tcsh -f -e @src@
  causes:
    variable: echo $@v@
    command-yarn: yarn9 @v@
    command-bun: bun9 @v@
    quote: echo "@v@
    glob: ls *.@v@
