# How an output becomes a fingerprint. docs/fingerprints.md tells the whole story.
#
# A rule with a `rank` FINDS a message in a line; the first that matches a line has it. The highest
# rank in the text is its root error. From high to low:
#
#   test        a failed test's own message         complaint  "program: cannot ..."
#   exception   a thrown error, a panic             test_note  a test's log or summary line
#   diagnostic  a compiler's error                  relay      "tests failed", "child exited with 2"
#   error       "error: ...", an errno              hint       any line that sounds like trouble
#   wrapper     make's "Error 1"                    framing    "Exit code 1"
#
# A rule without a rank NAMES the message that was found; again the first that matches has it. What
# no rule names is masked by the general rule, with the help of `words`.
#
#   trigger   plain words, one of which is in every match; they keep the scan fast
#   pattern   PCRE2, on one line without colour or `prefix`. The group `message` is the part that
#             counts. `keep` and `subject` are never masked, and patterns that differ only in their
#             subject are a family
#   says      the message, put together from {groups}; with `then`, the start of the message
#   then      the message is in the first later line that matches this, `within` 6 lines or as told
#   skip      lines that match this and follow at once go on with the message, or replace it if
#             the group `message` matches
#   chain     cause: it replaces the error before it; effect_follows: the next error only wraps
#   certain   the line shows failure whatever the exit status: always, at_start of the text, or
#             if_followed by what `then` matches
#   loose     the pattern is broad, so it does not apply to `noise`
#   prose     a person wrote the message, so its plain words are never taken for names
#   family    replaces the wording; the title is "family: subject" unless `title` is given
#   class     the failure class, where the cause is plain

# What loggers and CI systems put before a line.
prefix: >-
  (?x)^(?: \[?(?:\d{4}[-/]\d\d[-/]\d\d[T\ ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|\ ?[+-]\d\d:?\d\d|\ UTC)?\]?(?:\ |\t|$)
  | [A-Z][a-z]{2}\ [\ \d]\d\ \d\d:\d\d:\d\d\ | \[\ *\d+\.\d+s?\]\ | \#\d+\ \d+\.\d+\ | \#\#\[error\]
  | [a-z][\w.-]*[-_]\d+\ +\|\ | \xef\xbb\xbf | collecting\ \.\.\.\  )++

# A message ends where advice or a place begins.
advice: >-
  (?x) [.;,:]?\ +\(?(?: [Dd]id\ you\ (?:mean|forget) | [Pp]erhaps\ you | [Mm]aybe\ you | Do\ you\ need
  | [Ss]ee\ (?:['"`]|https?:) | Try\ ['"`] | [Hh]int: | have\ you\ | Stop\.$
  | \S+(?:\ and\ \S+\ are|\ is)\ in\ (?:unnamed\ )?module\ | previously\ declared
  | at\ \S+\ line\ \d | in\ \S+\ on\ line\ \d | in\ \S+\.php:\d | \(?os\ error\ \d | \S+,\ line\ \d+\)$
  | @(?:$|\ (?:\S+,\ )?line\ \d) | ->\ \[Help | are\ you\ missing )
  | (?<=`|mismatched\ types):\ expected\b
  | [Cc]ommand\ failed(?:\ with\ [a-z ]+\d+)?\K:\ .

# Lines that may sound like trouble and are none.
noise:
  # Warnings, notes and log lines below the level of an error.
  - '\b(?i:error|fatal)[:\]](*COMMIT)(*FAIL)|(?:^|[\s\[:(])(?:[Ww]arning|[Nn]ote|[Hh]int|[Hh]elp|[Nn]otice|[Ii]nfo|[Dd]ebug|[Dd]eprecated|remark|\w+Warning)(?: ?[\[(]?[A-Z]*\d+[\])]?)?[:\]]|\b(?:WARN(?:ING)?|INFO|DEBUG|TRACE|NOTICE|HINT|DETAIL|DEPRECATION)\b|^npm (?:warn|notice)|^W: |^debconf: |^[IWE]\d{4} \d\d:|: (?:In (?:\w+ )*(?:function|instantiation|constructor)|At top level)|^In file included|level\W{1,3}(?:info|warn|debug)'
  # Stack frames, quoted source, listings, diffs, shell traces and search hits.
  - '^\s*(?:at |from \S+:\d|File "|#\d+ |\d*\s*\||\d+(?:\t|:\s|→)|[\^~]+\s*$|= |--> |\.\.\. \d)|^[-+>]|^[<*] |^@@ |^\$ |^[\w./-]+\.\w+[:-]\d+[:-](?:\s\s|\t|[^\s\d])'
  # Source code.
  - '^\s+(?:return|catch|if|elif|else|class|import|from|const|let|var|fn|func|function|use|public|private|static|try|with|for|while)\b|^\s*(?:(?:raise|throw|except|def|assert|print|echo|printf)[ (]|#|//|/\*|\* |"""|[\w.\[\]]+ [-+:]?= |[\w.]+\(.*[(),;]$)|[{;]$'
  # Success, commits, file lists, command lines and advice.
  - '\b(?:PASSED|PASS|SKIPPED|XFAIL)\b|\.\.\. (?:ok|skipped)|^\s*(?:ok |✓|✔|√|=== RUN)|\b(?:0|[Nn]o) (?:errors?|failures?|failed)\b|(?i:errors?|failures?|failed)[=:] ?0\b|^\[[\w/.-]+ (?:\(root-commit\) )?[0-9a-f]{7,}\] |^[0-9a-f]{7,40} |^[-dl][-rwxst]{9}|^\s*(?:create|delete) mode |^removed |^\S+$(?<![a-z]:)(?<=[/.]\w|[/.]\w\w|[/.]\w\w\w)|^g?make\S*: (?:Entering|Leaving|Nothing)|^\s*(?:Try |See |Run |For more |Please )'
  # How the call ended.
  - '(?i)^\W*(?:(?:process|command|script) )?(?:exit(?:ed)?|completed|finished|failed|return)(?: with)?(?: exit)?[ _]?(?:code|status)\W+-?\d+\W*$|^\[… '

words:
  # Never a name.
  wording: >-
    a an the this that these those it its is are was were be been being has have had do does did not
    no non cannot can could may might must should would will and or but if when while because as
    than then so to with without by into out up after before here there again yet already only too
    all any some such more most least one other same you your i my we found defined undefined
    declared undeclared unknown invalid missing failed failure denied refused required requires
    expected unexpected exists exist exceeded allowed permitted supported unsupported available
    unavailable unreachable unauthorized forbidden aborted killed terminated timeout timed closed
    reset busy empty full null nil none true false zero bounds scope memory space use end eof
    argument arguments expression statement string integer number syntax permission access device
    operation format overflow mismatch mismatched conflict violation rejected redefined redeclared
    unbound unused locked used specified given provided called named takes expects needs contains
    returns read write re pre un self well built file directory type http https json yaml xml sql
    ssl tls utf os shell global regular object declaration definition new old abstract static
    private public protected mutable immutable positional keyword optional default literal call
    reference assignment initialization initializer delimiter equal equality cast nothing something
    both either each per via over under between within near instead still just now also see please
    try got get set make git npm curl python java cmake fail f properties symbolic cd violates
    holding docker failing passed dependency requirements enoent eacces eperm eexist enospc eisdir
    enotdir epipe eaddrinuse econnrefused econnreset etimedout enotfound emfile erofs sigkill
    sigsegv sigterm sigabrt sigint sigbus sigfpe sigill sigpipe deep host twice never nonexistent
    lines bytes deadlock conversion go redis
  # Wording that people also use as names: a name only where nothing else could stand.
  wording_or_name: >-
    offset position input output context server main url api id cli message token left right top
    first last next previous line column time range numbers stack count archive connection
    daemon repository command program library instance block local
  levels: error fatal panic exception err abort
  # Kinds of thing. The next plain word is a name.
  kinds: >-
    variable var function func method procedure subroutine macro class struct trait interface enum
    constructor module package namespace symbol identifier name label value constant field member
    property attribute parameter key option flag target rule task goal recipe script branch ref refspec
    revision tag remote file directory folder path project table relation view index database role
    user container service pod resource host hostname jarfile
  # So it is after one of these, also with "to" between.
  before_name: >-
    open opening find stat load loading reading writing access resolve create remove delete execute mkdir lstat
    include import locate named called undefined unknown undeclared unbound unused duplicate use call
    assign connect read write chdir cd argument
  # A plain word that ends a clause after one of these is a name.
  prepositions: in for from of at on
  # The plain word before one of these is a name.
  after_name: >-
    is not defined, is not declared, is not a, is undefined, is undeclared, is unbound, is declared,
    is already, is never, is unused, is unknown, is not iterable, is not set, is required,
    was not declared, not defined, not declared,
    undeclared, undefined, declared, redeclared, redefined, does not exist, doesn't exist,
    already, has already, has no, takes, returns, might not, is not abstract, is public, has private,
    cannot be converted, cannot be resolved, cannot be applied, cannot be cast, is abstract,
    variable of type, value of type, does not implement, is not used, is not an,
    no such file or directory, permission denied, is a directory
  # A number after one of these is a status, and stays.
  before_status: status statuscode code errno signal error exit exited sqlstate returned stop
  # So does one from 400 to 599 beside one of these.
  near_http_status: >-
    http error status code returned answered responded response received bad unauthorized payment
    forbidden not method request conflict gone unprocessable too internal service gateway client server
    overloaded
  # Quoted punctuation after one of these stays: expected ';'.
  before_symbol: expected expecting missing or matching unmatched

rules:
  # Escape codes can split a trigger, so a line that has any is looked at again without them.
  - {id: colour, pattern: '\x1b'}

  # ---- Finding: what the readers of tau-bench say of a rejected run -----------------------------

  - id: rejected-conversation
    trigger: 'call of|Unmet condition|The conversation|Missing information'
    pattern: '^(?<message>(?:(?:Missing|Unwanted|Wrong arguments in the) call of|Unmet condition) \w+|The conversation (?:ended early|did not end) .*|Missing information in the replies to the user)$'
    rank: diagnostic

  # ---- Finding: lines that only pass a failure on -----------------------------------------------

  - id: make-recipe
    trigger: '\*\*\* \['
    pattern: '^\S*make(?:\[\d+\])?: \*\*\* \[.*\] (?<message>Error \d+)$'
    says: 'make: recipe failed with {message}'
    rank: wrapper
    certain: always
  - id: node-child-process
    trigger: 'Error: Command failed'
    pattern: '^Error: Command failed'
    says: &child-failed 'Error: Command failed with exit status '
    skip: &child-status '^\s+(?:at |(?:status|code): (?<message>\d+))'
    rank: relay
    certain: always
  - id: child-process
    trigger: 'CalledProcessError|Command exited'
    pattern: '^(?:E +)?(?<message>(?:subprocess\.)?CalledProcessError: .*|Command exited with non-zero.*)'
    rank: relay
    certain: always
  - id: build-summary
    trigger: 'ld returned|could not compile|aborting due|linker command|linking with|build stopped|BUILD FAIL|Build FAILED|ompilation (?:failed|terminated|aborted)|COMPILATION ERROR|test failed, to|FAILED: '
    pattern: '^(?:\S+: )?(?:\[\w+\] |error: |fatal error: )?(?<message>ld returned \d+ exit status|could not compile|aborting due to|linker command failed|linking with|build stopped|BUILD FAIL(?:URE|ED)|Build FAILED|[Cc]ompilation (?:failed|terminated|aborted)|COMPILATION ERROR|test failed(?=, to)|^FAILED(?=: \S+ ?\S*$))'
    rank: wrapper
    certain: always
  - id: launcher-summary
    trigger: 'ELIFECYCLE|Lifecycle script|ommand failed|did not complete succ|exit successfully|subprocess-exited|incomplete, errors|Automatic merge failed|failed to push|Execution of|FAILURE: Build|Sub-process|non-zero code|had compilation errors|failed to run custom|Execution failed for task'
    pattern: '(?<message>ELIFECYCLE|Lifecycle script|^(?:npm \S+|error) [Cc]ommand failed.*|did not complete successfully.*|process didn.t exit successfully.*|subprocess-exited-with-error|^-- Configuring incomplete|^Automatic merge failed|failed to push some refs|^Execution of \S+ aborted|had compilation errors|^FAILURE: Build failed|^E: Sub-process.*|returned a non-zero code.*|failed to run custom build command|^Execution failed for task)'
    rank: wrapper
  - id: node-crash
    trigger: 'Node\.js v'
    pattern: '^Node\.js v\d+\.\d+\.\d+$'
    says: Node.js ended with an uncaught error
    rank: wrapper
    certain: always
  - id: usage
    trigger: '[Uu]sage: '
    pattern: '^[Uu]sage: '
    says: Wrong usage, so the program printed its help
    rank: wrapper
  - id: exit-by-signal
    trigger: '(?i)exit(?:ed)?(?: with)? (?:code|status)'
    pattern: '(?i)^\W*(?:(?:process|command|script) )?(?:\w+ with )?exit(?:ed with)? (?:code|status)\W+(?<status>124|13\d|143)\W*$'
    says: exit status {status}
    rank: wrapper
  - id: go-child-status
    trigger: 'exit status |signal: '
    pattern: '^(?:exit status \d+|signal: [a-z ]+)$'
    rank: wrapper
  - id: exit-status
    trigger: '(?i)exit(?:ed)?(?: with)? (?:code|status)|\+ exit '
    pattern: '(?i)^(?:\W*(?:error: )?(?:(?:process|command|script) )?(?:\w+ with )?exit(?:ed with)? (?:code|status)\W+|\++ exit )(?<status>[1-9]\d*)\W*$'
    says: exit status {status}
    rank: framing

  # ---- Finding: test runners --------------------------------------------------------------------

  - id: pytest-error
    trigger: 'E   '
    pattern: '^E {3,}(?<message>assert .*|(?:[A-Za-z_][\w.<>]*\.)?[A-Z]\w*(?:: .*|(?<=Error|Exception):?$)|\w+\.\w*error: .*|fixture .* not found)'
    skip: '^E(?: |$)'
    rank: test
    certain: always
  - id: pytest-summary-line
    trigger: 'FAILED |ERROR '
    pattern: '^(?:FAILED|ERROR) \S+\.py(?:::.*?)? - (?<message>.*)(?<!\.\.\.)$'
    rank: test_note
    certain: always
  - id: test-summary
    trigger: 'FAIL|ERROR|[1-9]\d* (?:failed|failing|failure|error)|Failures: [1-9]|Errors: [1-9]|not ok |Failed!'
    pattern: >-
      (?x)^(?: (?:FAILED|ERROR)\ \S+\.py\b | \S+::\S.*\ (?:FAILED|ERROR)(?:\ +\[\ *\d+%\])?$ | FAILED\ \((?:failures|errors)=
      | (?:FAIL|ERROR):\ \w+\ \([\w.]+\) | =*\ ?(?:\d+\ \w+,\ )*[1-9]\d*\ (?:failed|errors?)(?:,\ \d+\ \w+)*\ in\ \d
      | \s*---\ FAIL:\  | FAIL(?:\t|$) | \ ?FAIL\ +\S+\.\w+ | test\ result:\ FAILED | test\ \S+\ \.\.\.\ FAILED
      | \s*(?:Tests|Test\ Suites|Test\ Files):?\ +[1-9]\d*\ failed | \s+[1-9]\d*\ failing$ | \s*not\ ok\ \d+(?!.*\#\ TODO)
      | (?:\[\w+\]\ +)?Tests(?:\ run)?:\ \d+,.*(?:Failures|Errors):\ [1-9] | \d+\ (?:examples?|runs|tests),.*\ [1-9]\d*\ (?:failures?|errors?)
      | FAILURES!+$ | \[\ +FAILED\ +\] | Failed!\ +-\ Failed | \d+\ tests\ completed,\ \d+\ failed | tests\ finished:.*\ [1-9]\d*\ failed )
    says: Tests failed
    rank: relay
    certain: always
  - id: no-tests
    trigger: 'no tests ran| deselected in |No tests? (?:files )?found'
    pattern: '^=* ?(?:no tests ran|\d+ deselected) in \d|^No tests? (?:files )?found'
    says: No tests were selected
    rank: wrapper
  - id: maven-test-heading
    trigger: '\[ERROR\] '
    pattern: '^\[ERROR\] (?:(?:Failures|Errors):$|.*<<< (?:FAILURE|ERROR)!)'
    says: Tests failed
    rank: relay
  - id: maven-tests-failed
    trigger: 'There are test failures'
    pattern: '^\[ERROR\] .*There are test failures'
    says: Tests failed
    skip: '^\[ERROR\]'
    rank: relay
    certain: always
  - id: maven-test-line
    trigger: '\[ERROR\]   '
    pattern: '^\[ERROR\]   \w+\.\w\S* (?:» )?(?<message>.+)'
    rank: test_note
  - id: jest-matcher
    trigger: 'expect\('
    pattern: '^\s*(?:Error: )?expect\([\w.()]+\)\.(?<matcher>[\w.]+)\((?:expected|\.\.\.expected)?\)(?: //.*)?$(?<!;)(?<=expected\)|equality|\(\)|Of)'
    says: 'AssertionError: expect {matcher}'
    rank: test
  - id: jest-failure
    trigger: '● '
    pattern: '^\s*● (?!Console|Validation|Deprecation)'
    then: '^\s+(?!expect\()(?<message>\S.*)'
    within: 2
    rank: exception
  - id: rspec-failure
    trigger: 'Failure/Error:'
    pattern: '^\s+Failure/Error:'
    then: '^\s+(?<message>expected\b.*|[A-Z][\w:]+:$)'
    rank: test
    certain: always
  - id: minitest-failure
    trigger: 'Failure:'
    pattern: '^\s*(?:\d+\) )?Failure:$'
    then: '^(?!\S+#\S+ \[)(?<message>\S.*)'
    within: 2
    rank: test
  - id: assertion-words
    trigger: 'Failed asserting|Assert\.|XCTAssert|Expected equality|Value of: '
    pattern: '^\s*(?:\S+: error: .* : )?(?<message>Failed asserting that .*|Assert\.\w+\(\) Failure|Assert\.\w+ failed|XCTAssert\w* failed|Expected equality of these values|Value of: .*)'
    rank: test
  - id: testify-error
    trigger: 'Error Trace:'
    pattern: '^\s+Error Trace:\s'
    then: '^\s+Error:\s+(?<message>.*)'
    rank: test
  - id: tap-error
    trigger: '  failureType: '
    pattern: '^\s+failureType: (?!.subtestsFailed)'
    then: '^\s+(?!error: \|)(?:error: \x27)?(?<message>.+?)\x27?$'
    within: 2
    rank: test
  - id: go-test-log
    trigger: '_test\.go:'
    pattern: &go-log '^\s+\w+_test\.go:\d+: (?<message>.+)'
    skip: *go-log
    rank: test_note

  # ---- Finding: exceptions and panics -----------------------------------------------------------

  - id: python-chain
    trigger: 'During handling of the above|was the direct cause of'
    pattern: '^[E| ]*(?:During handling of the above exception|The above exception was the direct cause)'
    rank: exception
    chain: effect_follows
  - id: python-traceback
    trigger: 'Traceback \(most recent call last\)'
    pattern: '^(?![-+>\s]|.*["#]|\d+[:\t]|\S+:\d+:).*(?<message>Traceback) \(most recent call last\):$'
    then: '^(?![A-Z]+\b)(?<message>[A-Za-z_][\w.<>]{3,}(?::.*)?)$'
    within: 4000
    rank: exception
    certain: always
  - id: python-exception-group
    trigger: 'Exception Group Traceback'
    pattern: '^  \+ Exception Group (?<message>Traceback) \(most recent call last\):$'
    then: '^ {4,}\| (?!ExceptionGroup)(?<message>[A-Za-z_][\w.<>]{3,}(?::.*)?)$'
    within: 4000
    rank: exception
    certain: always
  - id: python-traceback-tail
    trigger: '", line \d'
    pattern: '^  File "[^"]+", line \d+, in \S+$'
    then: '^[A-Za-z_][\w.]*(?:Error|Exception)(?::.*)?$'
    within: 4
    rank: exception
    certain: if_followed
  - id: python-spawn
    trigger: 'raise child_exception_type'
    pattern: '^[> ] +raise child_exception_type\('
    then: '^(?:E +)?FileNotFoundError: .*: \x27(?<message>[\w.+-]+)\x27$'
    within: 1
    says: 'subprocess: no such program: '
    rank: exception
  - id: python-launcher
    trigger: ': No module named|: can.t open file'
    pattern: '^\S*python[\d.]*: (?<message>No module named \S+|can.t open file .*)$'
    rank: error
    certain: always
  - id: python-syntax
    trigger: 'SyntaxError: |IndentationError: |TabError: '
    pattern: '^(?:Sorry: )?(?<message>(?:Syntax|Indentation|Tab)Error: .*)'
    rank: exception
    certain: always
  - id: java-main-class
    trigger: 'load main class'
    pattern: '^(?<message>Error: Could not find or load main class)'
    skip: '^Caused by: '
    rank: exception
    certain: always
  - id: caused-by-child
    trigger: 'Error: Command failed'
    pattern: '^\s*\[cause\]: Error: Command failed'
    says: *child-failed
    skip: *child-status
    rank: error
    chain: cause
  - id: caused-by
    trigger: 'Caused by: |\[cause\]: |---> '
    pattern: '(?:^\s*(?:\[ERROR\] )?Caused by: |^\s*\[cause\]: |^.*---> )(?<message>[A-Za-z][\w.$]*(?: \[\w+\]| \(\w+\))?(?::.*)?)$'
    rank: exception
    chain: cause
  - id: caused-by-list
    trigger: 'Caused by:'
    pattern: '^Caused by:$'
    then: '^\s+(?:\d+: )?(?<message>\S.*)'
    skip: '^ {3,4}\d+: (?<message>.*)'
    says: 'Error: '
    rank: error
    chain: cause
  - id: uncaught-exception
    trigger: 'Exception in thread|Unhandled [Ee]xception|UNHANDLED EXCEPTION|Uncaught '
    pattern: '^(?:Exception in thread ".*?" |Unhandled [Ee]xception[.:] |\[ERROR\] FATAL UNHANDLED EXCEPTION: (?!.*--->)|(?:PHP )?Fatal error: +Uncaught |(?:error: )?Uncaught (?:\(in promise\) )?)(?<message>.+)'
    rank: exception
    certain: always
  - id: ruby-exception
    trigger: ':in [`\x27]'
    pattern: '^\S+:\d+:in [`\x27][^\x27]*\x27: (?<message>.*?)(?: \((?<type>[A-Z][\w:]*)\))?$'
    says: '{type}: {message}'
    rank: exception
    chain: cause
    certain: always
  - id: rust-panic
    trigger: ' panicked at '
    pattern: '^thread .* panicked at \S+:$'
    then: '.'
    says: 'panic: '
    rank: exception
    certain: always
  - id: panic
    trigger: 'panic: | panicked at |fatal error: |Fatal error: '
    pattern: '^(?:panic: |fatal error: (?=all goroutines|concurrent|stack overflow|runtime)|thread .* panicked at \x27|\S+\.swift:\d+: Fatal error: )(?<message>.+?)(?: \[recovered.*\]|\x27, \S+:\d+)?$'
    says: 'panic: {message}'
    rank: exception
    certain: always
  - id: cpp-exception
    trigger: 'terminate called after'
    pattern: '^terminate called after throwing an instance of \x27(?:\w+::)*(?<type>\w+)'
    then: '^\s*what\(\): +(?<message>.*)'
    within: 2
    says: 'Uncaught {type}: '
    rank: exception
    certain: always
  - id: c-assertion
    trigger: ': Assertion [`\x27]'
    pattern: '^\S+: \S+:\d+: .*: Assertion .* failed\.$'
    says: Assertion failed
    rank: exception
    certain: always
  - id: heap-corruption
    trigger: 'free\(\): |alloc\(\): |double free|stack smashing'
    pattern: '^(?:(?:free|malloc|realloc)\(\): |\*\*\* (?=stack smashing)|(?=double free or))(?<message>[\w ]+)'
    rank: exception
    certain: always
  - id: sanitizer
    trigger: 'Sanitizer: |: runtime error: '
    pattern: '^(?:==\d+==ERROR: (?=\w+Sanitizer: )|\S+:\d+:\d+: (?=runtime error: ))(?<message>.*?)(?: on (?:unknown )?address.*)?$'
    rank: exception
    certain: always
  - id: thrown-error
    trigger: '[a-zA-Z]Error: |[a-z]Exception: |Error \[[A-Z]'
    pattern: '^(?:Error: )?(?<message>(?:[a-z_][\w$]*\.|[A-Z]\w*(?:\.|::|\\))*(?:[A-Z][\w$]+(?:Error|Exception)(?: \[\w+\])?|Error \[\w+\]): .+)'
    rank: exception
    certain: at_start
  - id: reported-error
    trigger: 'Error|Exception|Failure'
    pattern: '^(?:\s*(?:[|✖×] |error: \x27?|\d+\) )?|\S+\.py:\d+: (?=\w+: ))(?<message>(?:[a-z_][\w$]*\.|[A-Z]\w*(?:\.|::|\\))*(?:[A-Z][\w$]*(?:Error|Exception|ComparisonFailure)(?: \[\w+\])?(?: ?: .+|$(?<!^\w))))(?<![,(])$'
    rank: exception
    loose: true

  # ---- Finding: compilers, linkers, linters and build tools -------------------------------------

  - id: linker-error
    trigger: 'undefined reference|multiple definition|cannot find -l|undefined symbol|Undefined symbols|library not found|unable to find library'
    pattern: '(?:: |^)(?<message>undefined reference to|multiple definition of|cannot find -l\S+|undefined symbol(?=: )|Undefined symbols for|library not found for -l\S+|unable to find library -l\S+)'
    rank: diagnostic
    class: implementation_failure
    certain: always
  # Only its column, just after "using ", tells a missing package from a type of the user's.
  - id: csharp-using
    trigger: 'error CS0246'
    pattern: '\(\d+,7\): error CS0246: [\w ]+\W(?<name>\w+)'
    says: 'CS0246: Unable to find package {name}'
    rank: diagnostic
    certain: always
  - id: compile-error
    trigger: 'error(?:: |\[| [A-Z])|Error: '
    pattern: '^\s{0,2}(?:\S+?(?::\d+(?::\d+)?:|\(\d+(?:,\d+)*\) ?:|:\d+:\d+ -) (?=(?:fatal )?[Ee]rror(?:\[\w+\]| [A-Z]+\d+)?: )|(?=error\[E\d+\]: |error [A-Z]{2,}\d+: ))(?<message>.*?)(?: \[\S+\.\w+proj\])?$'
    rank: diagnostic
    class: implementation_failure
    certain: always
  - id: jvm-compile-error
    trigger: '\.java:\[|\.kts?:'
    pattern: '^(?:\[ERROR\] \S+:\[\d+,\d+\] (?:error: )?|e: \S+\.kts?:(?:\d+:\d+| \(\d+, \d+\):) )(?<message>.*)'
    says: 'error: {message}'
    rank: diagnostic
    class: implementation_failure
    certain: always
  - id: go-compile-error
    trigger: '\.go:\d'
    pattern: '^(?:vet: )?\S+\.go:\d+:\d+: (?<message>.+)'
    rank: diagnostic
    class: implementation_failure
    certain: always
  - id: php-error
    trigger: 'Parse error: |Fatal error: '
    pattern: '^(?:PHP )?(?<message>(?:Parse|Fatal) error: .*) in \S+ on line \d+$'
    rank: diagnostic
    class: implementation_failure
    certain: always
  - id: perl-error
    trigger: ' line \d'
    pattern: '^(?!Use of uninit|Scalar value|"my" variable|Argument "|BEGIN failed|Compilation failed|Name "|Subroutine \w+ redefined)(?<message>\S.*?) at \S+ line \d+(?:\.|, .*)$'
    rank: error
    loose: true
  - id: eslint-error
    trigger: '  error  '
    pattern: '^\s+\d+:\d+\s+error\s+(?<message>.*?)(?:\s\s+[\w@/-]+)?$'
    rank: diagnostic
    class: implementation_failure
  - id: edit-rejected
    trigger: 'Your proposed edit has introduced'
    pattern: '^Your proposed edit has introduced new syntax error'
    says: The edit was rejected for syntax errors
    rank: test
    class: implementation_failure
    certain: always
  - id: lint-finding
    trigger: '\.pyi?:\d| \| P: '
    pattern: '^(?:\S+\.pyi?:\d+:\d+: (?=[A-Z]+\d{3,4}:? )|L: +\d+ \| P: +\d+ \| +)(?<message>.*)'
    rank: complaint
    class: implementation_failure
  - id: make-error
    trigger: ': \*\*\* '
    pattern: '^\S+: \*\*\* (?!Waiting|Deleting|\[)(?<message>.*?)(?:, needed by .*)?$'
    says: 'make error: {message}'
    rank: error
    certain: always
  - id: cmake-error
    trigger: 'CMake Error'
    pattern: '^CMake Error (?:at|in) .*:$'
    then: '^\s+(?<message>\S.*?)(?:\.  .*| which is .*)?$'
    says: 'CMake error: '
    rank: diagnostic
    certain: always
  - id: maven-goal
    trigger: 'Failed to execute goal'
    pattern: '^\[ERROR\] Failed to execute goal .*?on project \S+: (?<message>.*?)(?: -> \[Help \d\])?$'
    skip: '^\[ERROR\]'
    rank: complaint
    certain: always
  - id: maven-model
    trigger: 'while processing the POMs:'
    pattern: 'Some problems were encountered while processing the POMs:$'
    then: '^\[(?:ERROR|FATAL)\] (?<message>.*?)(?: \(position: .*)?$'
    skip: '^(?!.*\[Help \d\] http)'
    rank: diagnostic
    certain: always
  - id: gradle-failure
    trigger: 'What went wrong:'
    pattern: '^\* What went wrong:$'
    then: '^(?!Execution failed for|A problem occurred)[> ]*(?<message>.+)'
    skip: '^ +> (?<message>.+)'
    rank: error
    certain: always

  # ---- Finding: shells, package managers and clients --------------------------------------------

  - id: killed-by-signal
    trigger: 'Killed|Segmentation fault|Aborted|Bus error|Illegal instruction|Floating point exception|Terminated'
    pattern: '^(?:\S+: line \d+: +\d+ |\S*make\S*: \*\*\* \[.*\] )?(?<message>Killed|Segmentation fault|Aborted|Bus error|Illegal instruction|Floating point exception|Terminated)(?:$|:? \d+$|\s\s| \(core dumped\)|(?<=point exception).*)'
    rank: complaint
    certain: always
  - id: shell-error
    trigger: 'sh: |: line \d|sh:\d|: not found'
    pattern: '^(?:\S+: (?:-c: |eval: )?line \d+|\S*sh: \d+|\S+: \d+(?=: \S+: not found)|(?:\S*/|-)?(?:ba|z|da|k)?sh(?::\d+)?): (?!warning|`|cannot set terminal|no job control)(?<message>.+)'
    says: 'shell: {message}'
    rank: error
    certain: always
  - id: npm-error
    trigger: 'npm error |npm ERR! '
    pattern: '^npm (?:error|ERR!) (?!code |errno |syscall |path |A complete log|workspace |location |command |  )(?<message>.+)'
    says: 'npm: {message}'
    rank: error
    certain: always
  - id: curl-error
    trigger: 'curl: \('
    pattern: '(?:^|[\d:-] *)curl: \((?<code>\d+)\) (?<message>.*)'
    says: 'curl error {code}: {message}'
    rank: diagnostic
    certain: always
  - id: patch-error
    trigger: 'patch: \*|FAILED at|previously applied|find file to patch'
    pattern: '^(?<message>patch: \*{4} [^:]*|Hunk #\d+ FAILED|Reversed \(or previously applied\) patch|can.t find file to patch)'
    rank: error
    certain: always
  - id: git-conflict
    trigger: 'CONFLICT \('
    pattern: '^CONFLICT \((?<kind>[\w/ ]+)\): '
    says: 'git: merge conflict over {kind}'
    rank: diagnostic
    certain: always
  - id: git-refusal
    trigger: 'to commit|paths are ignored'
    pattern: '^(?<message>(?:nothing|nothing added|no changes added) to commit|The following paths are ignored)'
    says: 'git: {message}'
    rank: wrapper
  - id: git-rejected
    trigger: 'rejected\]'
    pattern: '^ ! \[(?:remote )?rejected\] .*\((?<message>.*)\)$'
    says: 'git: push rejected, {message}'
    rank: error
    certain: always
  - id: mysql-error
    trigger: 'ERROR \d'
    pattern: '^ERROR (?<code>\d+) \(\w+\)(?: at line \d+(?: in file: \S+)?)?: (?<message>.*?)(?:; check the manual .*)?$'
    says: 'ERROR {code}: {message}'
    rank: error
    certain: always
  - id: sqlite-error
    trigger: 'Parse error|Runtime error|in prepare, |stepping, '
    pattern: '^(?:(?:Parse|Runtime) error(?: near line \d+)?:|Error: (?:near line \d+: )?(?:in prepare|stepping),) (?<message>.*?)(?: \(\d+\))?$'
    says: 'error: {message}'
    rank: error
    certain: always
  - id: checksum-differs
    trigger: 'did NOT match'
    pattern: '^(?<program>\w+): WARNING: \d+ computed checksums? did NOT match'
    says: '{program}: checksum did not match'
    rank: diagnostic
    certain: always
  - id: tool-refusal
    trigger: 'No replacement was performed|tool_use_error|apply_patch|Invalid `|does not exist\. Please|Error response from daemon|Error from server'
    pattern: '^(?:<tool_use_error>|docker: )?(?<message>(?:(?<=error>)|No replacement was performed|apply_patch(?: verification failed|: )|Invalid `\w+` parameter|The path \S+ does not exist\. Please|Error response from daemon: |Error from server).*?)(?:</tool_use_error>)?$'
    rank: error
    certain: always

  # ---- Finding: the general rule ----------------------------------------------------------------

  - id: dependency-advice
    trigger: 'dependency resolver does not'
    pattern: '^ERROR: pip.s dependency resolver'
    says: pip warned of conflicting dependencies
    rank: framing
  - id: error-heading
    trigger: '(?i)error|exception:'
    pattern: '(?i)^(?:\W*(?:[\w.]+:? ){0,2}(?:error|exception)|error(?::? in| at| on) .*):$'
    then: '^\s*(?<message>\S.*)'
    within: 3
    says: 'error: '
    rank: error
    loose: true
  - id: quoted-error
    trigger: '[Ee]rror: ["\x27]'
    pattern: '^\s*[Ee]rror: (["\x27])(?<message>\w+ (?:(?!\1).)* (?:(?!\1).)*)\1$'
    says: 'Error: {message}'
    rank: error
  - id: fatal-line
    trigger: 'fatal: '
    pattern: '^fatal: \S+ \S'
    rank: error
    certain: always
  - id: python-log
    trigger: 'ERROR:|CRITICAL:'
    pattern: '^(?:ERROR|CRITICAL):[\w.]+:(?<message>.+)'
    says: 'ERROR: {message}'
    rank: error
  - id: error-line
    trigger: 'Error: |ERROR: |error: |E: '
    pattern: '^(?:│ )?(?<message>(?:Error|ERROR|error|E): +\S.*)'
    rank: error
    certain: at_start
  - id: error-label
    trigger: '(?i)error|fatal|critical|severe|exception|panic'
    pattern: '(?:^|[:\])] +|^\W+|\d )(?<message>(?:(?i:(?:[a-z]+ )?(?:error|fatal|exception|panic))(?: ?[\[(]?[A-Z]*-?\d+[\])]?)?:|\[?(?:ERROR|FATAL|CRITICAL|SEVERE)\b\]?+|\[(?i:error|fatal)\]) *+\W*\w.*)'
    rank: error
    loose: true
  - id: json-error
    trigger: '"(?:error|errors|message|detail)"'
    pattern: '^\s*\{.*"(?:errors?|level" ?: ?"error)"(?:.*?"(?:message|msg|detail)")? ?: ?"(?<message>(?:[^"\\]|\\.)+)"'
    says: 'error: {message}'
    rank: complaint
  - id: json-failed-check
    trigger: '"(?:passed|pass|success|ok)" ?: ?false'
    pattern: '\{(?=[^{}]*"(?:passed|pass|success|ok)" ?: ?false)[^{}]*"(?:message|reason|detail)" ?: ?"(?<message>(?:[^"\\]|\\.)+)"'
    says: 'Check failed: {message}'
    rank: complaint
    loose: true
  - id: bare-errno
    trigger: &errno ': (?:[Nn]o such file|[Pp]ermission denied|No space left|Is a directory|Not a directory|File exists|Read-only file|Operation not permitted|Directory not empty|command not found)'
    pattern: '^[\w./+-]+: (?<message>No such file or directory|Permission denied|No space left on device|Is a directory|Not a directory|File exists)$'
    rank: error
  - id: system-complaint
    trigger: *errno
    pattern: '^[\w./+-]+(?:\[\d+\])?: .*: (?:[Nn]o such file or directory|[Pp]ermission denied|No space left on device|Is a directory|Not a directory|File exists|Read-only file system|Operation not permitted|Directory not empty|command not found)$'
    rank: error
    loose: true
    certain: at_start
  - id: complaint
    trigger: &trouble >-
      (?i)not|n't|no |able|fail|invalid|illegal|unknown|unrecogni|undefined|unexpected|unbound|unterminated|unsupported|unresolved|unmatched|missing|denied|refused|reject|forbidden|unauthori|timed out|bad|wrong|too m|too l|too few|exceed|expect|already|out of|by zero|corrupt|malformed|mismatch|conflict|violat|error|abort|must|require|overflow|blocked|outside|attempt|ambiguous|duplicate|circular|incorrect|insufficient|broken|unhandled|uncaught|same file|exists|needs|closed|reset|lost
    pattern: >-
      (?xi)^(?: (?:[\w./+-]+:\ ?)?\S*[a-z>]\S*?(?::\d+(?:[:.-]\d+)*|\(\d+(?:,\d+)?\)):\ +
      | (?=[\w./+@-]+(?:\[\d+\]|\ [\w-]+|\ \(\w+\))?:\ ) )(?<message>(?=.*(?<![\w/.-])(?:not|cannot|\w+n't|no|unable|failed|failure|invalid|illegal
      |unknown|unrecogni[sz]ed|undefined|unexpected|unbound|unterminated|unsupported|unresolved|unmatched|missing|denied
      |refused|rejected|forbidden|unauthori[sz]ed|timed\ out|bad|wrong|too\ (?:many|few|l\w+)|exceeded|expected|already
      |out\ of|by\ zero|corrupt(?:ed)?|malformed|mismatch|error|must|requires?|unavailable|unreachable|overflow
      |attempt(?:ed)?|ambiguous|duplicate|circular|incorrect|insufficient|broken|expects|needs|same\ file|exists|conflicts?
      |unhandled|uncaught|connection\ (?:closed\ by|reset|lost))(?![\w/-]|\.\w)).*)
    rank: complaint
    loose: true
  - id: located-message
    trigger: '\d[:)] '
    pattern: '^(?=(?:\S++ )??\S*?[\d)]: )(?:[\w./+-]+: ?)?\S*[A-Za-z>]\S*?(?::\d+(?:[:.-]\d+)*|\(\d+(?:,\d+)?\)): (?!In |in |required from|Warning|warning)(?<message>\S.* .*)'
    rank: hint
    loose: true
  - id: trouble
    trigger: *trouble
    pattern: >-
      (?xi)^(?!\s{5})(?=.*(?<![\w/.=-])(?:(?:is|are|was|were|does|did|do|could|can|has|may)\ not|cannot|\w+n't|unable\ to|failed
      |not\ (?:found|allowed|permitted|a|supported|available|defined|set)|no\ (?:such|space|match\w*|route|(?:\w+\ ){1,3}found|\w+\ files\ in|\w+\ (?:named|for))|un\w+able
      |invalid|illegal|unknown|unrecogni[sz]ed|undefined|unexpected|unbound|unterminated|unsupported|unresolved|unmatched
      |missing|denied|refused|rejected|forbidden|unauthori[sz]ed|timed\ out|bad|wrong|too\ (?:many|few|l\w+)|exceeded|expected
      |already\ (?:exists|in\ use)|out\ of|by\ zero|corrupt(?:ed)?|malformed|mismatch|violat\w+|(?:syntax|parse|server)\ error
      |^error|error\ (?:\d|in|at|on|while)|abort(?:ed|ing)|must|unavailable|unreachable|overflow|blocked|outside
      |ambiguous|incorrect|insufficient|broken\ pipe|unhandled|uncaught)(?![\w/=-]|\.\w))
    rank: hint
    loose: true

  # ---- Naming: rejected conversations, each with its tool ---------------------------------------

  - id: missing-call
    trigger: 'Missing call of'
    pattern: '^Missing call of (?<subject>\w+)$'
    family: Missing call
    class: implementation_failure
  - id: unwanted-call
    trigger: 'Unwanted call of'
    pattern: '^Unwanted call of (?<subject>\w+)$'
    family: Unwanted call
    class: implementation_failure
  - id: wrong-call
    trigger: 'Wrong arguments in the call of'
    pattern: '^Wrong arguments in the call of (?<subject>\w+)$'
    family: Call with wrong arguments
    class: implementation_failure
  - id: unmet-condition
    trigger: 'Unmet condition'
    pattern: '^Unmet condition (?<subject>\w+)$'
    family: Unmet condition
  - id: early-end
    trigger: 'The conversation ended early by'
    pattern: '^The conversation ended early by (?<subject>\w+)$'
    family: Conversation ended early
  - id: endless-conversation
    trigger: 'The conversation did not end'
    pattern: '^The conversation did not end'
    family: Conversation ran out of steps

  # ---- Naming: missing dependencies -------------------------------------------------------------

  - id: missing-python-module
    trigger: 'No module named'
    pattern: 'No module named \W?(?<subject>\w+(?:\.\w+)*)'
    family: Missing Python module
    class: tool_gap
  - id: missing-python-package
    trigger: 'satisfies the requirement|No matching distribution'
    pattern: '(?:satisfies the requirement|No matching distribution found for) (?<subject>[\w.-]+)'
    family: Missing Python package
    class: tool_gap
  - id: missing-python-name
    trigger: 'cannot import name'
    pattern: 'cannot import name \S+ from \W(?<subject>\w+)\S* \(\S+/(?:site|dist)-packages/'
    family: Installed Python package lacks an imported name
    class: tool_gap
  - id: missing-python-api
    trigger: 'was removed in'
    pattern: '^(?:Attribute|Import)Error: .*? was removed in (?:the )?(?<subject>[A-Za-z]\w+) v?\d'
    family: Installed Python package is too new
    class: tool_gap
  - id: typescript-import
    trigger: 'TS2307'
    pattern: 'TS2307: Cannot find module \W[./]'
    family: 'error TS2307: Cannot find a module of the project'
    class: implementation_failure
  - id: missing-typescript-module
    trigger: 'TS2307'
    pattern: 'TS2307: Cannot find module \W(?<subject>[\w@./:-]+)'
    family: Missing TypeScript module
    class: tool_gap
  - id: missing-node-import
    trigger: 'Cannot find package|resolve import|Can.t resolve|Could not resolve "'
    pattern: '(?:Cannot find package|Failed to resolve import|Can.t resolve|Could not resolve) ["\x27](?<subject>[\w@][\w./-]*)'
    family: Missing Node.js package
    class: tool_gap
  - id: missing-node-module
    trigger: 'Cannot find module'
    pattern: 'Cannot find module \W(?<subject>[\w@][\w./-]*)'
    family: Missing Node.js module
    class: tool_gap
  - id: missing-npm-package
    trigger: '404 |No matching version found'
    pattern: '^npm: (?:404 Not Found - GET \S+?/(?=(?:@[^/\s]+/)?[^/\s]+(?: |$))|notarget No matching version found for )(?<subject>@?[^@\s]+)'
    family: Missing npm package
    class: tool_gap
  - id: missing-c-header
    trigger: 'fatal error: '
    pattern: '^fatal error: (?<subject>[\w+][\w./+-]*)(?<!\.c|\.cc|\.cpp|\.cxx): No such file'
    family: Missing C header
    class: tool_gap
  - id: missing-clang-header
    trigger: ' file not found'
    pattern: '^(?:fatal )?error: \W(?<subject>[\w+][\w./+-]*)\W file not found'
    family: Missing C header
    title: 'Missing C header: {subject} (clang)'
    class: tool_gap
  - id: missing-c-library
    trigger: ' -l'
    pattern: '(?:cannot find|library not found for|unable to find library) -l(?<subject>[\w.+-]+)'
    family: Missing C library
    class: tool_gap
  - id: missing-shared-library
    trigger: 'cannot open shared object'
    pattern: '(?<subject>[\w.+-]+): cannot open shared object file'
    family: Missing shared library
    class: tool_gap
  - id: missing-cmake-package
    trigger: 'Could NOT find|By not providing|configuration file provided'
    pattern: '(?:Could NOT find |By not providing "Find|configuration file provided by ")(?<subject>[\w+-]+)'
    family: Missing CMake package
    class: tool_gap
  - id: missing-java-package
    trigger: ' does not exist'
    pattern: '^error: package (?<subject>[\w.]+) does not exist'
    family: Missing Java package
    class: tool_gap
  - id: missing-java-class
    trigger: 'ClassNotFoundException|NoClassDefFoundError'
    pattern: '(?:ClassNotFoundException|NoClassDefFoundError): (?<subject>[a-z]\w*(?:[./][\w$]+){2,})'
    family: Missing Java class
    class: tool_gap
  - id: missing-maven-artifact
    trigger: 'artifact |Could not (?:find|resolve) |external dependency'
    pattern: '(?:Could not find(?: artifact)?|Could not resolve|resolve external dependency|and the artifact) (?<subject>[\w.-]+:[\w.-]+):'
    family: Missing Maven artifact
    class: tool_gap
  - id: missing-dotnet-package
    trigger: 'NU1101|CS0246|Could not load file or assembly'
    pattern: '(?:(?:NU1101|CS0246): Unable to find package |Could not load file or assembly \W)(?<subject>\w+(?:\.\w+)*)'
    family: Missing .NET package
    class: tool_gap
  - id: missing-go-package
    trigger: 'provides package|providing package|cannot find package|is not in (?:GOROOT|std)'
    pattern: '(?:provid(?:es|ing) package |cannot find package "|package (?=\S+ is not in ))(?<subject>[\w./~-]*\w)'
    family: Missing Go package
    class: tool_gap
  - id: missing-rust-crate
    trigger: 'find crate for|no matching package named|unresolved import|module or crate|unlinked crate'
    pattern: '^(?:error(?<code>\[E\d+\]))?.*?(?:find crate for|no matching package named|unresolved import|(?:module or|unlinked) crate) `(?!crate\b|self\b|super\b)(?<subject>[\w-]+)'
    family: Missing Rust crate
    title: 'Missing Rust crate: {subject} {code}'
    class: tool_gap
  - id: missing-ruby-gem
    trigger: 'cannot load such file|find gem'
    pattern: '(?:cannot load such file -- |Could not find gem \W)(?<subject>\w[\w/-]*)'
    family: Missing Ruby gem
    class: tool_gap
  - id: missing-perl-module
    trigger: ' in @INC'
    pattern: 'Can.t locate (?<subject>\w[\w/]*)\.pm in @INC'
    family: Missing Perl module
    class: tool_gap
  - id: missing-fortran-module
    trigger: 'open module file'
    pattern: 'open module file \W(?<subject>\w+)\.mod'
    family: Missing Fortran module
    class: tool_gap
  - id: missing-system-package
    trigger: 'Unable to locate package|no installation candidate|No match for argument'
    pattern: '(?:Unable to locate package |Package \W(?=\S+ has no installation)|No match for argument: )(?<subject>[\w.+-]+)'
    family: Missing system package
    class: tool_gap
  - id: missing-container-image
    trigger: 'pull access denied|manifest for|Unable to find image'
    pattern: '(?:pull access denied for |manifest for |Unable to find image \W)(?<subject>[\w./-]+)'
    family: Missing container image
    class: tool_gap
  - id: missing-command
    trigger: 'ommand not found'
    pattern: '(?|command not found: (?<subject>[\w.+-]+)$|(?:^|: )(?<subject>[\w.+-]+): [Cc]ommand not found(?!: ))'
    family: Missing command
    class: tool_gap
  - id: missing-sh-command
    trigger: ': not found'
    pattern: '^shell: (?:exec: )?(?<subject>[\w.+-]+): not found$'
    family: Missing command
    title: 'Missing command: {subject} (sh)'
    class: tool_gap
  - id: missing-program
    trigger: 'executable file not found|spawn|env: |make|xargs|Cannot run program|failed to run command|subprocess: no such'
    pattern: '(?|(?<by>exec): \W+(?=[\w.+-]+\W+ executable file not)|^(?<by>subprocess): no such program: |(?<by>spawn)(?:Sync)? (?=\S+ ENOENT)|^\S*(?<by>env): \W?(?=\S+ No such file)|^(?<by>make|xargs)(?:\[\d+\])?: (?=[\w+-]+: No such file)|(?<by>\w+): failed to run command \W(?=\S+ No such)|(?<by>\w+): Cannot run program "(?=.*error=2,))(?<subject>\w[\w.+-]*)(?![\w/])'
    family: Missing command
    title: 'Missing command: {subject} ({by})'
    class: tool_gap
  # Any tool's words for a missing dependency keep its name. Names with a file's ending are the user's.
  - id: missing-dependency
    trigger: '(?i)module|package|library|crate|gem |dependency|plugin|extension|command|program|executable|provider'
    pattern: >-
      (?xi)(?| \b(?:module|package|library|crate|gem|dependency|plugin|extension|command|program|executable|provider):?
      \ [`'"]?(?<subject>(?!(?:is|was|file|name)\b)\w[\w.:/@+-]*(?<![.:]))[`'"]?,?\ (?:is\ |was\ )?(?:not\ (?:found|installed|available)|could\ not\ be\ (?:found|loaded))
      | \b(?:no\ such|unknown|unbound|missing|(?:cannot|can't|could\ not|couldn't|unable\ to|failed\ to)\ (?:find|load|locate|resolve)|no(?:\ \w+\ for)?)
      \ (?:the\ |required\ )?(?:module|package|library|crate|gem|dependency|plugin|extension|command|program|executable|provider)
      (?:\ named?|\ called)?:?\ [`'"(]?(?<subject>(?!(?:for|in|to|or|found|specified|given|file|name)\b)\w[\w.:/@+-]*(?<![.:])) )
    class: tool_gap

  # ---- Naming: assertions -----------------------------------------------------------------------

  - id: assert-comparison
    trigger: 'assert '
    pattern: '^(?:AssertionError: )?assert .*? (?<operator>==|!=|<=|>=|<|>|not in|in|is not|is) '
    family: Assertion failed
    title: 'Assertion failed: assert * {operator} *'
    class: implementation_failure
  - id: assert-truth
    trigger: 'assert '
    pattern: '^(?:AssertionError: )?assert '
    family: Assertion failed
    title: 'Assertion failed: assert *'
    class: implementation_failure
  - id: assert-unittest
    trigger: ' != '
    pattern: '^AssertionError: (?!.* : ).* != '
    family: Assertion failed
    title: 'Assertion failed: * != *'
    class: implementation_failure
  - id: assert-jest
    trigger: 'AssertionError: expect '
    pattern: '^AssertionError: expect (?<matcher>[\w.]+)$'
    family: Assertion failed
    title: 'Assertion failed: expect(*).{matcher}'
    class: implementation_failure
  - id: assert-rust
    trigger: 'assertion `left'
    pattern: 'assertion `left (?<operator>[=!]=) right` failed'
    family: Assertion failed
    title: 'Assertion failed: left {operator} right'
    class: implementation_failure
  - id: assert-expected-value
    trigger: 'but was'
    pattern: '^(?:[\w.]+: )?expected: ?<.*> but was: ?<'
    family: Assertion failed
    title: 'Assertion failed: expected * but was *'
    class: implementation_failure
  - id: assert-json-path
    trigger: 'JSON path'
    pattern: 'JSON path "(?<subject>\$[\w.*]+)'
    class: implementation_failure
    prose: true
  - id: assertion
    trigger: '(?i)assert|ComparisonFailure'
    pattern: '^(?:[\w.]*(?:Assert\w*|ComparisonFailure)|Failed asserting|panic: assertion)\b'
    class: implementation_failure
    prose: true
  - id: tests-failed
    trigger: 'Tests failed'
    pattern: '^Tests failed$'
    family: Tests failed
  - id: bare-failure
    trigger: '(?i)fail'
    pattern: '(?i)^fail(?:ed|ure)?\W*$'
    family: Failed without a message
  - id: traceback-cut-short
    trigger: 'Traceback'
    pattern: '^Traceback$'
    family: Python traceback, cut off before its exception

  # ---- Naming: messages whose details would split them ------------------------------------------

  - id: node-system-error
    trigger: 'Error: '
    pattern: '^Error: (?:[a-z]+ )?(?<subject>E(?:NOENT|EXIST|ISDIR|NOTDIR|NOTEMPTY|ADDRINUSE|PIPE|INVAL|BUSY))\b'
    family: Node.js system error
  # Go wraps an error by putting more words before it.
  - id: go-system-error
    trigger: ': (?:no such file|is a directory|not a directory|file exists)'
    pattern: '(?:^|: )(?<message>(?:open|stat|lstat|read|mkdir|remove|chdir) \S+: (?:no such file or directory|is a directory|not a directory|file exists))$'
  - id: go-permission-error
    trigger: ': permission denied'
    pattern: '(?:^|: )(?<message>(?:open|stat|mkdir|remove|fork/exec) \S+: permission denied)$'
    class: policy_gap
  - id: go-network-error
    trigger: 'dial '
    pattern: '\b(?<message>dial (?:tcp|unix)\b.*)'
    class: infrastructure_failure
  - id: sanitizer-finding
    trigger: 'Sanitizer: '
    pattern: '^\w+Sanitizer: (?:attempting )?(?<keep>\w+-[\w-]+)'
    class: implementation_failure
  - id: rust-error-kind
    trigger: 'Error \{ kind: '
    pattern: 'Error \{ kind: (?<keep>\w+)'
  - id: ruby-undefined
    trigger: 'Error: undefined '
    pattern: '^(?<message>(?:Name|NoMethod)Error: undefined .*?\x27) for '
    class: implementation_failure
  - id: postgres-refusal
    trigger: 'failed: FATAL: '
    pattern: 'failed: (?<message>FATAL: .*)'
  - id: python-missing-arguments
    trigger: ' required (?:positional|keyword)'
    pattern: '^TypeError: .* missing \d+ required (?<kind>positional|keyword-only) argument'
    family: 'TypeError: * missing required arguments'
    title: 'TypeError: * missing required {kind} arguments'
    class: implementation_failure
  - id: python-extra-arguments
    trigger: ' positional argument'
    pattern: '^TypeError: .* takes .* positional arguments? but \d+ \w+ given'
    family: 'TypeError: * takes * positional arguments but * were given'
    class: implementation_failure
  - id: cpp-exception-type
    trigger: 'Uncaught '
    pattern: '^Uncaught (?<keep>\w+):'
  - id: git-merge-conflict
    trigger: 'git: merge conflict'
    pattern: '^git: merge conflict over (?<subject>.*)'
    family: Git merge conflict
  - id: edit-mismatch
    trigger: 'performed, old_str|to replace not found|Failed to find (?:expected|context)'
    pattern: 'No replacement was performed, old_str|String to replace not found|Failed to find (?:expected lines|context)'
    family: The text to replace is not in the file
  - id: edit-parameter
    trigger: '` parameter: '
    pattern: '^(?:error: )?Invalid `(?<subject>\w+)` parameter: '
    family: Invalid parameter of an editor call
  - id: edit-ambiguous
    trigger: 'Multiple occurrences of|matches of the string to replace'
    pattern: 'Multiple occurrences of old_str|matches of the string to replace'
    family: The text to replace is in the file more than once

  # ---- Naming: statuses and the system's errors -------------------------------------------------

  - id: timed-out-status
    trigger: 'exit status 124'
    pattern: '^exit status 124$'
    family: Timed out (exit status 124)
  - id: silent-exit
    trigger: 'exit status '
    pattern: '^exit status (?<subject>-?\d+)$'
    family: Exit status without an error message
    title: 'Exit status {subject} without an error message'
  - id: context-overflow
    trigger: 'prompt is too long|maximum context length|context_length_exceeded|ContextWindowExceeded'
    pattern: 'prompt is too long|maximum context length|context_length_exceeded|ContextWindowExceeded'
    family: The prompt is longer than the model's context
  - id: service-overloaded
    trigger: '429|5[02]\d'
    pattern: >-
      (?x)(?| \b(?i:HTTP(?:/[\d.]+)?|status|code|returned\ error|API\ ?Error|HTTP\ ?Error|answered|responded\ with)\W{1,3}(?<subject>429|50[0-4]|52\d)\b
      | \b(?<subject>429|50[0-4]|52\d):?\ \(?(?:Too\ Many|Internal\ Server|Bad\ Gateway|Service\ |Gateway\ Time|Server\ Error|Overloaded) )
    class: infrastructure_failure
  - id: http-refusal
    trigger: '40[13]'
    pattern: >-
      (?x)(?| \b(?i:HTTP(?:/[\d.]+)?|status|code|returned\ error|API\ ?Error|HTTP\ ?Error|answered|responded\ with)\W{1,3}(?<subject>40[13])\b
      | \b(?<subject>40[13]):?\ \(?(?:Unauthorized|Forbidden|Client\ Error) )
    class: policy_gap
  - id: resource-exhausted
    trigger: '(?i)no space left|quota exceeded|out of memory|MemoryError|allocate memory|too many open files|rate.limit'
    pattern: '(?i)(?<keep>no space left on device|disk quota exceeded|cannot allocate memory|too many open files)|out of memory|MemoryError|rate.limit'
    class: infrastructure_failure
  - id: network
    trigger: '(?i)connection (?:re|timed)|resolve host|name resolution|service not known|unreachable|route to host|ECONN|ETIMEDOUT|ENOTFOUND|EAI_AGAIN|to connect|no such host|handshake|UnknownHost|Docker daemon'
    pattern: '(?<keep>(?i:connection (?:refused|reset|timed out)|network is unreachable|no route to host)|\bE(?:CONN[A-Z]+|TIMEDOUT|NOTFOUND|AI_AGAIN)\b)|(?i:resolve host|name resolution|service not known|(?:failed|unable) to connect|no such host|connect to the Docker daemon|handshake timeout|UnknownHost)'
    class: infrastructure_failure
  - id: permission
    trigger: '(?i)permission denied|not permitted|read-only file|EACCES|EPERM|access denied'
    pattern: '(?<keep>(?i:permission denied|operation not permitted|read-only file system|access denied)|\bE(?:ACCES|PERM)\b)'
    class: policy_gap
  - id: tool-denied
    trigger: 'Permission to use '
    pattern: 'Permission to use (?<subject>\w+) .*has been denied'
    family: Permission to use a tool was denied
    class: policy_gap
  - id: policy
    trigger: '(?i)allowed paths|by policy|policy (?:forbids|denies)|by (?:the )?sandbox|requires approval|by (?:a )?hook|granted it'
    pattern: '(?i)outside the allowed paths|(?:blocked|denied|forbidden|rejected) by (?:the |a )?(?:policy|sandbox|hook)|policy (?:forbids|denies)|requires approval|haven.t granted it'
    class: policy_gap
  # An errno stays even where a tool puts it in quotes.
  - id: system-error
    trigger: '(?i)no such file|a directory|file exists|already in use|not empty|broken pipe'
    pattern: '(?i)(?<keep>no such file or directory|(?:is|not) a directory|file exists|address already in use|directory not empty|broken pipe)'
  - id: code-error
    trigger: '(?:Syntax|Indentation|Tab|Type|Name|Reference|Attribute|Local|Method|Index|Key|Division)Error|NullPointer|NullReference|OutOfBounds|ClassCast|(?i:syntax error)|panic: runtime error'
    pattern: '^(?:[\w.]*\.)?(?:(?:Syntax|Indentation|Tab|Type|Name|Reference|Attribute|UnboundLocal|NoMethod|Index|Key|ZeroDivision)Error|(?:NullPointer|NullReference|\w*OutOfBounds|ClassCast)Exception)\b|(?i:syntax error)|^panic: runtime error'
    class: implementation_failure
