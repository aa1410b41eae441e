project(
  'tracemine', 'c', 'cpp',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: [
    'c_std=c11', 'cpp_std=c++17', 'warning_level=3', 'buildtype=release', 'b_staticpic=false',
    'b_pie=true',
  ],
)

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DTM_VERSION="@0@"'.format(meson.project_version()),
  language: ['c', 'cpp'],
)
add_project_arguments('-Wshadow', '-Wmissing-prototypes', '-Wvla', language: 'c')

cc = meson.get_compiler('c')
vectorscan = dependency('libhs', include_type: 'system')

xxhash = dependency('libxxhash', include_type: 'system')
if cc.has_function('XXH3_64bits_withSeed_dispatch', dependencies: xxhash)
  add_project_arguments('-DTM_XXHASH_DISPATCHES', language: 'c')
endif

libraries = [xxhash]
foreach name : ['gio-unix-2.0', 'sqlite3', 'yaml-0.1', 'jansson', 'libpcre2-8', 'simdjson', 'libzstd']
  libraries += dependency(name, include_type: 'system')
endforeach
# Headers alone: base/library.h loads these on first use.
foreach name : ['libarchive', 'libcurl', 'libedit']
  libraries += dependency(name, include_type: 'system').partial_dependency(compile_args: true)
endforeach
libraries += [
  vectorscan.partial_dependency(compile_args: true),
  cc.find_library('csv'),
  cc.find_library('m'),
  dependency('threads'),
]

# Every file of a folder is built; ./dev configures again when the list changes.
sources = {}
foreach group : ['base', 'modules', 'commands', 'embedded', 'unit_tests', 'benchmarks', 'fuzzers']
  listed = run_command('tools/list_files.sh', group, check: true)
  sources += {group: listed.stdout().split()}
endforeach

base = static_library('base', sources['base'], dependencies: libraries)

compile_prefilter = executable(
  'compile_prefilter', 'tools/compile_prefilter.c',
  link_with: base, dependencies: [libraries, vectorscan],
)
embedded = sources['embedded']
prefilters = []
foreach name, rules : {'secrets': 'ingest/secrets.yaml', 'fingerprints': 'mine/fingerprints.yaml'}
  databases = [name + '.generic.hs', name + '.avx2.hs']
  embedded += databases
  prefilters += custom_target(
    name, input: rules, output: databases, command: [compile_prefilter, '@INPUT@', '@OUTPUT@'],
  )
endforeach

resource_list = configure_file(
  input: 'base/resources.xml.in', output: 'resources.xml',
  configuration: {'FILES': '</file><file>'.join(embedded)},
)
resources = custom_target(
  'resources', input: resource_list, output: 'resources.c',
  depends: prefilters, depend_files: sources['embedded'],
  command: [
    find_program('glib-compile-resources'), '--generate-source', '--internal', '--c-name=embedded',
    '--sourcedir=@CURRENT_SOURCE_DIR@', '--sourcedir=@OUTDIR@', '--target=@OUTPUT@', '@INPUT@',
  ],
)

glib_order = static_library(
  'glib_order', 'tests/threads/glib_order.c', dependencies: libraries, build_by_default: false,
)
wrapped = []
if get_option('b_sanitize') == 'thread'
  foreach name : [
    'mutex_lock', 'mutex_unlock', 'cond_wait', 'cond_wait_until', 'once_init_enter',
    'once_init_leave', 'async_queue_push', 'async_queue_try_pop', 'thread_pool_new',
    'thread_pool_push', 'thread_pool_free', 'atomic_rc_box_release_full',
  ]
    wrapped += declare_dependency(link_args: '-Wl,--wrap=g_' + name, link_whole: glib_order)
  endforeach
endif

core = declare_dependency(
  link_with: [static_library('modules', sources['modules'], dependencies: libraries), base],
  link_whole: static_library('resources', resources, dependencies: libraries, c_args: '-w'),
  # Vectorscan's run-time half is enough, as expressions are compiled at build time.
  dependencies: [libraries, wrapped, cc.find_library('hs_runtime')],
)

tracemine = executable('tracemine', sources['commands'], dependencies: core, install: true)

# tests/unit/wilson.c becomes unit_wilson, and bench/coverage.c becomes bench_coverage.
fs = import('fs')
foreach group, prefix : {'unit_tests': 'unit_', 'benchmarks': 'bench_'}
  programs = []
  foreach source : sources[group]
    programs += executable(
      prefix + fs.stem(source), source, dependencies: core, build_by_default: false,
    )
  endforeach
  alias_target(group, tracemine, programs)
endforeach

subdir('docs')

# `./dev fuzz` builds these, with clang.
fuzzers = []
foreach source : sources['fuzzers']
  fuzzers += executable(
    'fuzz_' + fs.stem(source), source,
    dependencies: core, link_args: '-fsanitize=fuzzer', build_by_default: false,
  )
endforeach
alias_target('fuzzers', fuzzers)
