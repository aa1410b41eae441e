# What tool calls do. Behaviours are built on this, and so is the decision whether a call failed.
# A team adds names to the lists, or replaces a regular expression, under `actions:` in
# tracemine.yaml. Letter case does not count in names.

# By the tool's name, less any "mcp__server__" or "namespace." before it. A tool that is not listed
# is a shell if its input has a `command`, `cmd` or `keystrokes`, and else tells nothing.
tools:
  shell: [bash, sh, shell, terminal, powershell, execute_bash, bash_command, bash_session, run, exec,
          exec_command, execute_command, command_execution, local_shell, shell_command, run_command,
          run_shell_command, run_terminal_cmd, run_in_terminal, write_stdin]
  # Its `command` says what it does: view, create, str_replace, insert or undo_edit.
  editor: [str_replace_editor, str_replace_based_edit_tool, file_editor, text_editor]
  # Its input is code.
  interpreter: [python, ipython, run_ipython, execute_ipython_cell, execute_python, code_execution]
  read: [read, read_file, read_text_file, read_many_files, readfile, view, view_file, view_image,
         open, open_file, goto, scroll_up, scroll_down, filemap, notebookread, ls, list_dir,
         list_directory, list_files, webfetch, web_fetch, fetch, browse]
  search: [grep, glob, search, search_file, search_files, search_dir, search_file_content, find_file,
           file_search, grep_search, codebase_search, websearch, web_search, google_web_search]
  edit: [edit, multiedit, edit_file, write, write_file, write_to_file, writefile, create, create_file,
         insert, append, replace, str_replace, search_replace, replace_in_file, notebookedit,
         apply_patch, apply_diff, patch, file_change]
  remove: [delete, delete_file, remove_file]
  test: [test, run_test, run_tests, pytest]
  build: [build, compile, lint]
  finish: [finish, submit, attempt_completion, mark_task_complete, task_complete, final_answer]
  # Asking again and again is what these are for, so they make no loop.
  wait: [wait, sleep, wait_agent, bashoutput, taskoutput, read_shell_output]

# By a program's name without its folder or version, or by that and its subcommand. One that is not
# listed runs something, and is a test if its name or an argument matches `test_word` below.
programs:
  # They run the command that follows.
  wrapper: [sudo, env, time, timeout, nice, nohup, stdbuf, xargs, exec, xvfb-run, npx, bunx, uvx, if,
            then, else, elif, do, while, until, "!", "{", uv run, poetry run, pipenv run, pdm run,
            hatch run, conda run, bundle exec, pnpm exec, npm exec, coverage run]
  shell: [sh, bash, zsh, dash]
  interpreter: [python, pypy, node, ruby, perl, php, lua, rscript, tsx, ts-node]
  # They print nothing of note, or only what they were given.
  quiet: [cd, pushd, popd, export, unset, set, source, ".", "true", ":", echo, printf, mkdir, touch,
          chmod, clear, for, done, fi, "}", exit, git add, git stash, git config, conda activate]
  read: [cat, head, tail, less, more, nl, bat, sed, awk, cut, tr, sort, uniq, wc, column, jq, yq, od,
         xxd, hexdump, strings, file, stat, ls, tree, du, df, pwd, ps, whoami, uname, printenv, man,
         git status, git log, git show, git diff, git blame, git branch, git ls-files, pip list,
         pip show, pip freeze, npm ls, conda list, docker ps, docker logs, kubectl get, kubectl logs,
         kubectl describe, journalctl, diff, cmp, tee, get-content, get-childitem]
  search: [grep, egrep, fgrep, zgrep, rg, ag, ack, git grep, find, fd, locate, which, whereis, type,
           command, pgrep, test, "[", "[[", findstr, select-string]
  # Their exit status 1 is an answer: no match, not there, or the files differ.
  answers: [grep, egrep, fgrep, zgrep, rg, ag, ack, git grep, which, type, command, pgrep, pkill,
            test, "[", "[[", findstr, diff, cmp, git diff, pip show]
  # They show files even when they exit with 1.
  compares: [diff, cmp, git diff]
  # They change the file that is their last argument.
  edit: [cp, mv, git mv]
  patch: [patch, git apply, apply_patch, applypatch]
  remove: [rm, unlink, git rm]
  revert: [git checkout, git restore]
  test: [pytest, py.test, unittest, doctest, nose, nosetests, tox, nox, behave, jest, vitest, mocha,
         ava, karma, jasmine, cypress, playwright, rspec, cucumber, phpunit, pest, ctest, bats, prove,
         gotestsum, ginkgo, busted, cargo nextest, npm t, mvn verify, mvn package, mvn install,
         mvnw verify, mvnw package, mvnw install, gradle build, gradlew build]
  build: [make, gmake, ninja, cmake, meson, bazel, gcc, g++, cc, c++, clang, clang++, rustc, javac,
          kotlinc, swiftc, tsc, mvn, mvnw, gradle, gradlew, sbt, ant, msbuild, xcodebuild, webpack,
          py_compile, compileall, mypy, pyright, ruff check, ruff format, flake8, pylint, black, eslint, prettier,
          rubocop, shellcheck, gofmt, cargo build, cargo check, cargo clippy, cargo fmt, go build,
          go vet, dotnet build, swift build, docker build, npm build, npm lint, yarn build, yarn lint,
          pnpm build, pnpm lint]
  install: [pip install, uv pip, uv add, uv sync, poetry add, poetry install, conda install,
            mamba install, npm install, npm i, npm ci, yarn add, yarn install, pnpm add, pnpm install,
            apt install, apt-get install, apt-get update, apk add, dnf install, yum install,
            brew install, gem install, bundle install, cargo add, cargo install, go get, go install,
            composer install, composer require, dotnet restore]
  wait: [sleep, wait, watch]
  # They neither check the work nor change it.
  other: [git, gh, kill, pkill, ln, tar, unzip, wget]

expressions:
  # In the name of a program, a target or a script.
  test_word: '(?i)^test|(?:^|[^a-z])(?:(?:run|unit|all)?tests?|specs?|check|verify|e2e|ci)(?:[^a-z]|$)|(?-i:[a-z]Tests?$)'
  # Paths.
  test_file: >-
    (?x) (?:^|/)(?:tests?|specs?|__tests__)(?:/?$|/.*\.(?:py|[cm]?[jt]sx?|java|kt|scala|go|rs|rb|php|cs|swift|exs|c|cc|cpp|sh)$)
    | (?:^|/)test_[^/]*\.(?:py|rb|c|cc|cpp|sh)$ | [._](?:test|spec)\.\w+$ | Tests?\.(?:java|kt|scala|cs|php|swift)$
  # Files whose change needs no test, because they are prose or the agent's own notes.
  scratch_file: >-
    (?x) ^/dev/ | ^/tmp/[^/]*$ | \.(?:md|rst|txt|log|out|patch|diff|bak|backup|orig|original|tmp|pyc)$
    | __pycache__
  # Code.
  assertion: '\bassert|\bAssert\.|\bexpect\s*[({]|\.should\b|\b(?:EXPECT|ASSERT)_|\bt\.(?:Error|Fatal)|\brequire\.[A-Z]|pytest\.raises'
  disabled_test: >-
    (?x) mark\.(?:skip|xfail) | (?:pytest|unittest)\.skip | \bskipTest\b | @(?:Disabled|Ignore|skip)\b
    | \b(?:it|test|describe)\.(?:skip|todo)\b | \bx(?:it|describe|test)\b[\ (] | \bt\.Skip | \#\[ignore | \[Ignore
    | GTEST_SKIP | \bDISABLED_ | markTestSkipped | \bassert\ +(?:True|1)\b(?!\ *[=!<>i+*]) | \bor\ True\b
    | assertTrue\((?i:true)\) | expect\(true\)\.toBe | (?:\#|//)\ *(?:self\.)?(?:assert|expect\()
  writes_file: '\bopen\([^()]*,\s*\\?["''][wa]b?\\?["'']|\.write_(?:text|bytes)\(|\bwriteFile(?:Sync)?\(|\bFile\.write\b'
  # How a tool that has no exit status opens its refusal.
  refusal: '(?i)^\W{0,3}(?:tool_use_error>|(?:\w+ ?)?error\b ?[:>-]|error (?:executing|reading|calling|in)\b|exception:|failed to\b|(?:file|directory|path) \S* ?(?:does not exist|not found)|no such file)'
  # The agent's last words.
  claims_success: >-
    (?ix) \b(?:tests?|checks?|suite|everything|build)\b[^.\n]{0,30}\b(?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)?)\b
    | \bsuccessful(?:ly)?\b | \b(?:is|are|been|now|have|'ve|i)\ (?:now\ )?(?:fixed|resolved|complete[d]?|implemented|done|working)\b
    | ^\W*(?:all\ )?(?:done|fixed|implemented|completed?|success)\b | \bworks\ (?:now|as\ expected|correctly)\b
  admits_failure: >-
    (?ix) \b(?:still|remains?|keeps?)\b[^.\n]{0,20}\b(?:fail|broken|red)| \b(?:unable|cannot|can't|couldn't|could\ not|not\ able)\b
    | (?:\bnot|n't)\ (?:yet\ |all\ |been\ )?(?:pass|fix|resolv|work|complete|done|success) | \bunsuccessful
    | \b(?:pre-?existing|unrelated|except)\b | \btests?\ (?:is\ |are\ )?fail(?:s|ing)?\b
