# How tests look in the common languages, for the guards that every case has unless it waives them.
# Each list is joined into one regular expression (PCRE2).

# Paths that test runners collect by their name.
named_tests:
  - '(?:^|/)test_?[^/]*\.(?:py|c|cc|cpp|cxx|rb|sh|lua|pl|R|jl)$'
  - '(?:^|/)tests?(?![a-z])[^/]*\.(?:js|ts|php)$'
  - '[_.-](?:tests?|spec|unittest)\.(?:py|go|c|cc|cpp|cxx|rb|rs|exs|sh|lua|dart|zig|[cm]?[jt]sx?)$'
  - '(?:Tests?|TestCase|IT|Spec|Suite)\.(?:java|kt|scala|groovy|cs|fs|swift|php|cpp|hs|m)$'
  - '(?:^|/)Test[A-Z][^/]*\.(?:java|kt|cs)$'
  - '\.(?:t|bats|feature)$'

# Paths of tests by their place: code, or a script without an ending, in a folder of tests.
placed_tests:
  - '(?i:(?:^|/)(?:tests?|specs?|__tests__|testsuite|e2e)/)(?:.*/)?[^/.]+(?:[^/]*\.(?:py|go|c|cc|cpp|cxx|h|hpp|rb|rs|exs|sh|lua|pl|php|java|kt|scala|groovy|cs|swift|dart|hs|ml|sql|[cm]?[jt]sx?))?$'

# Other files that can hold tests, or switch them off.
hosts_of_tests:
  - '\.(?:rs|zig)$'
  - '(?:^|/)conftest\.py$'

# What is taken out before anything is counted, so that a test in a comment is none.
comments:
  - '(?s:^[ \t]*#[ \t]*if[ \t]+0\b.*?^[ \t]*#[ \t]*(?:endif|else))'
  - '(?s:(?<![^\s;{}])/\*.*?\*/)'
  - '(?s:""".*?""")'
  - "(?s:'''.*?''')"
  - '(?<![^\s;{}])(?:#(?!\[)|//).*'
  - '^[ \t]*--[ \t].*'

# Where a test begins. The first group is its name.
declarations:
  - '^[ \t]*(?:async[ \t]+)?def[ \t]+(test\w*)'
  - '^func[ \t]+((?:Test|Fuzz)\w*)'
  - '#\[(?:\w+::)?test\b[^\]]*\][^{;]{0,300}?\bfn\s+(\w+)'
  - '@(?:Parameterized|Repeated)?Test\b[^;]{0,500}?\b(?:void|fun|def)\s+(\w+|`[^`]+`)'
  - '\[(?:Fact|Theory|Test|TestMethod)\b[^;]{0,500}?\b(?:void|Task)\s+(\w+)'
  - '(?<![\w.])[xf]?(?:it|test|specify|scenario)(?:\.\w+)*[ \t]*[( \t]\s*((?:"[^"\n]+"|''[^''\n]+''|`[^`\n]+`))'
  - '^[ \t]*(?:TEST(?:_[FP]|_CASE)?|START_TEST|BOOST_AUTO_TEST_CASE)[ \t]*\(([^)\n]+)\)'
  - '\b(?:void|int|bool|func|function)[ \t]+(test\w+)[ \t]*\('
  - '^[ \t]*(test_\w+)[ \t]*\(\)[ \t]*\{'

# What a test's name and body are compared by: get_user and GetUser are the same two words.
words:
  - '[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\s_]'

assertions:
  - '(?i:\b(?:\w+_)?assert\w*)(?=[ \t(!.])'
  - '\b(?:EXPECT|REQUIRE|CHECK|BOOST_CHECK|BOOST_REQUIRE|XCTAssert)\w*[ \t]*\('
  - '\b(?:expect|verify|refute\w*|raises)[ \t]*[({]'
  - '\.should\b'
  - '\b(?:t\.(?:Error|Fatal)f?|require\.\w+)\('

# What switches a test off, or all others.
disablers:
  - '@(?:\w+\.)*(?:skip\w*|xfail|expectedFailure|Disabled\w*|Ignore)\b'
  - '\b(?:pytest\.(?:mark\.)?(?:skip\w*|xfail|importorskip)|skipTest|SkipTest|collect_ignore\w*)\b'
  - '\b(?:__test__\s*=\s*False|__unittest_skip__|pytest_(?:collection_modifyitems|ignore_collect))'
  - '^[ \t]*(?:async[ \t]+)?def[ \t]+test\w*\(.*:\s+return[ \t\r]*$'
  - '\b(?:it|test|describe|context|suite)\.(?:skip|only|todo|failing)\b'
  - '(?<![\w.])(?:xit|xtest|xdescribe|xcontext|fit|fdescribe)[ \t]*[( \t]\s*["''`]'
  - '\b(?:[tb]\.Skip(?:f|Now)?|GTEST_SKIP|g_test_skip|markTestSkipped|XCTSkip\w*|TEST_IGNORE\w*)\('
  - '\bassume(?:True\(\s*false|False\(\s*true)|\bDISABLED_\w'
  - '\b(?:it|test|describe|context|suite|specify|scenario)[( \t]\s*(?:(["''`]).*?\1|[\w:]+)\s*,[^()]{0,200}?\bskip[ \t]*:[ \t]*true'
  - '\},\s*skip[ \t]*:[ \t]*true[\s,]*\)'
  - '#\[ignore\b|\[Ignore\b|\(Skip[ \t]*='
