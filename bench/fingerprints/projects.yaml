# Build tools, package managers and more mistakes in the common languages, in the form of causes.yaml.

dotnet:
  set: 3
  before: >-
    echo '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><OutputType>Exe</OutputType><UseAppHost>false</UseAppHost>
    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework></PropertyGroup></Project>' > app.csproj;
    echo '<configuration><packageSources><clear/></packageSources></configuration>' > nuget.config
  file: "@f@.cs"
  run: dotnet run --disable-build-servers
  causes:
    name: System.Console.Write(@v@);
    package-serilog: using Serilog;
    package-dapper: using Dapper;
    key: new System.Collections.Generic.Dictionary<int, int>()[@n@]++;
kotlin:
  set: 3
  file: "@f@.kt"
  run: kotlinc @src@
  frame: "fun main() { @body@ }"
  causes:
    reference: println(@v@)
    reassigned: val @v@ = 1; @v@ = @n@
    type: 'val @v@: Int = "a"'
gradle:
  set: 3
  file: build.gradle
  run: gradle --offline --no-daemon check
  causes:
    property: println @v@
    library-gson: "apply plugin: 'java'; dependencies { compile 'org.example:gson:1.@n@' }; configurations.compile.resolve()"
    library-guava: "apply plugin: 'java'; dependencies { compile 'org.example:guava:1.@n@' }; configurations.compile.resolve()"
    task: task @v@
maven:
  set: 3
  file: pom.xml
  run: mvn -o @(-B|-q|-e)@ validate
  frame: <project><modelVersion>4.0.0</modelVersion><groupId>org.@v@</groupId><artifactId>@f@</artifactId>@body@</project>
  causes:
    version: ""
    tag: <version>@n@</version><zz/>
    module: <version>@n@</version><packaging>pom</packaging><modules><module>@w@</module></modules>
    parent-boot: <parent><groupId>org.example</groupId><artifactId>boot</artifactId><version>@n@</version></parent>
    parent-quarkus: <parent><groupId>org.example</groupId><artifactId>quarkus</artifactId><version>@n@</version></parent>
junit:
  set: 3
  file: "@C@.java"
  run: export CLASSPATH=/usr/share/java/junit4.jar:.; javac @src@ && java org.junit.runner.JUnitCore @C@
  frame: import org.junit.*; public class @C@ { @Test public void @v@() { @body@ } }
  causes:
    equal: Assert.assertEquals(1, @n@);
    division: int @w@ = 0; @w@ = @n@ / @w@;
    cast: Object @w@ = @n@; ((String) @w@).trim();
vitest:
  set: 3
  file: "@f@.test.js"
  run: vitest run --globals
  frame: test("@w@", async () => { @body@ })
  causes:
    be: expect(@n@).toBe(0)
    reference: "@v@()"
    package-zod: await import("zod9")
minitest:
  set: 3
  file: "@f@_test.rb"
  run: ruby @src@ @(|-v)@
  frame: require "minitest/autorun"; class @C@Test < Minitest::Test; def test_@v@; @body@; end; end
  causes:
    equal: assert_equal 1, @n@
    nil: assert_nil @n@
    raises: assert_raises(KeyError) { @n@ }
    division: "@n@ / 0"
    name: zz@w@
packages:
  set: 3
  causes:
    apt-libfoo: apt-get -s install libfoo9-dev
    apt-ripgrep: apt-get -s install ripgrep9
    dpkg-file: dpkg-deb -I @f@.deb
    npm-404-left: npm view --cache . --registry @url@/404/ left9
    npm-404-right: npm view --cache . --registry @url@/404/ right9
    npm-401: npm view --cache . --registry @url@/401/ left9
    npm-no-manifest: npm run @v@
    npm-no-lock: echo {} > package.json; npm ci --offline
    pip-numpy: python3 -m pip download --no-index numpy9@(|==1.@n@|'>=@n@')@
    pip-scipy: python3 -m pip download --no-index scipy9@(|==1.@n@|'>=@n@')@
    pip-project: mkdir @f@; python3 -m pip download --no-index ./@f@
    cargo-rand: cargo init -q --name @v@ --vcs none; echo 'rand9 = "@n@"' >> Cargo.toml; cargo build --offline
    cargo-clap: cargo init -q --name @v@ --vcs none; echo 'clap9 = "@n@"' >> Cargo.toml; cargo build --offline
    cargo-bin: cargo init -q --name @v@ --vcs none; cargo run --offline --bin @w@
    go-no-module: go build ./...
    go-no-files: go mod init @v@; go build
    composer-json: echo '{@v@' > composer.json; composer validate
    pkg-config-gtk: pkg-config --cflags gtk9
    pkg-config-cairo: pkg-config --cflags cairo9
go-more:
  set: 3
  file: "@f@.go"
  run: go @(run|build -o a.out)@ @src@ && ./a.out
  frame: "package main\n@body@"
  causes:
    import: "import \"os\"\nfunc main() {}"
    arguments: "func @v@(@w@ int) {}\nfunc main() { @v@() }"
    field: "type @C@ struct{}\nfunc main() { var @v@ @C@; @v@.Save() }"
    mismatch: 'func main() { @v@, @w@ := @n@, "a"; println(@v@ + @w@) }'
    assignment: "func @v@() (int, int) { return 1, 2 }\nfunc main() { @w@ := @v@(); println(@w@) }"
    twice: "func @v@() {}\nfunc @v@() {}\nfunc main() {}"
    call: "func main() { @v@ := @n@; @v@() }"
    division: "func main() { @v@ := 0; println(@n@ / @v@) }"
    conversion: "func main() { var @v@ any = @n@; println(@v@.(string)) }"
    closed: "func main() { @v@ := make(chan int); close(@v@); @v@ <- @n@ }"
    fatal: "import (\"log\"; \"os\")\nfunc main() { _, e := os.Open(\"@f@\"); log.Fatal(e) }"
    exit-3: "import (\"log\"; \"os/exec\")\nfunc main() { log.Fatal(exec.Command(\"sh\", \"-c\", \"exit 3\").Run()) }"
    exit-4: "import (\"log\"; \"os/exec\")\nfunc main() { log.Fatal(exec.Command(\"sh\", \"-c\", \"exit 4\").Run()) }"
ruby-more:
  set: 3
  file: "@f@.rb"
  run: ruby @src@
  causes:
    coerce: "@n@ + nil"
    frozen: '@v@ = "a".freeze; @v@ << "b"'
    keyword: "def @v@(@w@:); end; @v@"
    stack: def @v@; @v@; end; @v@
    own-file: require_relative "@w@"
    json: require "json"; JSON.parse("{")
    directory: Dir.mkdir("@w@"); File.read("@w@")
    child-2: 'system("sh -c ''exit 2'' @v@", exception: true)'
    child-3: 'system("sh -c ''exit 3'' @v@", exception: true)'
perl-more:
  set: 3
  file: "@f@.pl"
  run: perl @src@
  causes:
    bareword: use strict; my $x = @v@;
    array: my $@v@ = {}; print $@v@->[@n@];
    undefined: my $@v@; $@v@->save;
    syntax: my $@v@ = @n@ my $@w@;
    brace: sub @v@ {
    own-file: require "./@w@.pl";
    directory: 'mkdir "@w@"; open(my $h, ">", "@w@") or die "cannot open @w@: $!";'
php-more:
  set: 3
  file: "@f@.php"
  run: php @src@
  frame: <?php @body@
  causes:
    arguments: function @v@($@w@) {} @v@();
    method: class @C@ {} (new @C@)->save();
    constant: echo @v@;
    twice: function @v@() {} function @v@() {}
    memory: ini_set("memory_limit", "4M"); str_repeat("a", 9999999 + @n@);
    operand: $@v@ = [] + @n@;
c-more:
  set: 3
  file: "@f@.c"
  run: gcc @(|-Wall|-g -O0)@ -o @w@ @src@ && ./@w@ || exit
  causes:
    few: void @v@(int); int main() { @v@(); }
    conflict: int @v@(int); char @v@(void);
    type: "@C@ @v@;"
    twice: "#include \"/dev/null\"\nint @v@ = 1; int @v@ = @n@;"
    free: "#include <stdlib.h>\nint main() { char *@v@ = malloc(@n@); free(@v@); free(@v@); }"
    division: int main() { volatile int @v@ = 0; return @n@ / @v@; }
    abort: "#include <stdlib.h>\nint main() { abort(); }"
sanitizer:
  set: 3
  file: "@f@.c"
  run: gcc -g -w -fsanitize=address,undefined -fno-sanitize-recover @src@ && ./a.out
  frame: "#include <stdlib.h>\nint main() { volatile char *@v@ = malloc(@n@); @body@ }"
  causes:
    overflow: return @v@[@n@];
    freed: free(@v@); return *@v@;
    leak: "@v@ = 0;"
    signed: int @w@ = 2147483647; return @w@ + @n@;
java-more:
  set: 3
  file: "@C@.java"
  run: java @src@
  frame: class @C@ { public static void main(String[] a) throws Exception { @body@ } }
  causes:
    class-postgres: Class.forName("org.postgresql.Driver");
    class-h2: Class.forName("org.h2.Driver");
    unsupported: try { java.util.List.of().add(@n@); } catch (Exception e) { if (@n@ % 2 == 0) throw e; throw new Error("wrapped", e); }
    stack: main(a);
    checked: Runnable @v@ = () -> Thread.sleep(@n@);
python-more:
  set: 3
  file: "@f@.py"
  run: python3 @src@
  causes:
    local: "def @w@(): @v@ += 1\n@w@()"
    keyword: "def @v@(): pass\n@v@(@w@=@n@)"
    unpack: "@v@, @w@ = range(@n@ + 1)"
    decode: (b"a" * @n@ + b"\xff").decode()
    indent: "def @v@():\npass"
    timeout: import subprocess; subprocess.run(["sh", "-c", "exec sleep 9", "@v@"], timeout=.01)
    killed: import subprocess; subprocess.run("kill -KILL $$ ; @v@", shell=True, check=True)
    terminated: import subprocess; subprocess.run("kill -TERM $$ ; @v@", shell=True, check=True)
    yaml: 'import yaml; yaml.safe_load("@v@: @w@: @n@")'
    no-script: import os; os.execlp("python3", "python3", "@w@.py")
    run-black: import os; os.execlp("python3", "python3", "-m", "black9")
    run-ruff: import os; os.execlp("python3", "python3", "-m", "ruff9")
node-more:
  set: 3
  file: "@f@.js"
  run: node @src@
  causes:
    early: "@v@; let @v@"
    url: new URL("@v@")
    destructure: const @w@ = null; const {id} = @w@
    spawn-ffmpeg: require("child_process").spawn("ffmpeg9", ["@v@"])
    spawn-convert: require("child_process").spawn("convert9", ["@v@"])
    exists: const fs = require("fs"); fs.mkdirSync("@v@"); fs.mkdirSync("@v@")
    test: require("node:test")("@v@", () => require("assert").deepStrictEqual([@n@], []))
git-more:
  set: 3
  before: git init -q . && git commit -q --allow-empty -m first
  causes:
    remote-exists: git remote add @v@ a; git remote add @v@ b
    no-remote: git remote remove @v@
    refspec: git push . @v@
    tag: git tag @v@; git tag @v@
    upstream: git remote add origin .; git switch -qc @v@; git push
    lock: touch .git/index.lock @f@; git add @f@
    ignored: echo @f@ > .gitignore; touch @f@; git add @f@
    rebase: git rebase @v@
    clone-exists: mkdir -p @f@/a; git clone . @f@
    clone-missing: git clone @f@ @w@
    unmerged: git switch -qc @v@; git commit -q --allow-empty -m b; git switch -q -; git branch -d @v@
    overwritten: git switch -qc @v@; echo a > @f@; git add .; git commit -qm b; git switch -q -; echo b > @f@; git switch @v@
commands-more:
  set: 3
  causes:
    mv: mv @f@ @w@
    ln: touch @f@; ln -s @v@ @f@
    rmdir: mkdir -p @f@/a; rmdir @f@
    find: find @f@ -name @v@
    diff: diff @f@ /dev/null
    grep: grep @v@ @f@
    cp-directory: mkdir @f@; cp @f@ @w@
    cp-same: touch @f@; cp @f@ @f@
    kill: kill 99999@n@
    env-deno: env deno9 @v@
    env-bun: env bun9 @v@
    xargs-deno: echo @v@ | xargs deno9
    interpreter: printf '#!/bin/sh9\n' > @f@; chmod +x @f@; ./@f@
    readonly: readonly @v@=1; @v@=@n@
    redirect: echo > $@v@
    tar-member: touch a; tar cf b.tar a; tar xf b.tar @v@
    tar-format: seq 9@n@9 > @f@; tar xf @f@
    xz: echo @v@@w@@v@@w@ > @f@.xz; xz -d @f@.xz
    patch: echo a > @f@; printf -- '--- @f@\n+++ @f@\n@@ -1 +1 @@\n-b\n+c\n' | patch
    checksum: touch @f@; echo "$(echo @n@ | md5sum | cut -c-32)  @f@" | md5sum -c
    jq-parse: echo '{zz@v@}' | jq .
    make-command: printf '@v@:\n\tprotoc9 @w@\n' > rules; make -f rules
    make-include: echo 'include @f@.mk' > rules; make -f rules
    make-recursive: printf '@v@ = $(@v@)\na:;$(@v@)\n' > rules; make -f rules
    curl-protocol: curl zz://127.0.0.1/@f@
    curl-file: curl file://$PWD/@f@
    wget-403: wget @(|-nv)@ @url@/403/@f@
    wget-429: wget @(|-nv)@ @url@/429/@f@
