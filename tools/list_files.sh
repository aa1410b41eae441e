#!/bin/sh
# Prints the files of one group of meson.build, or of all groups.
set -eu
cd "$(dirname "$0")/.."
modules='stats model store mine ingest runner report'

list() {
    # shellcheck disable=SC2086
    case "$1" in
        base) find base -name '*.c' -o -name '*.cpp' ;;
        modules) find $modules -name '*.c' ! -path '*/templates/*' ;;
        commands) find cli -name '*.c' ! -path '*/templates/*' ;;
        embedded) find sql cli $modules -type f \( ! -name '*.[ch]' -o -path '*/templates/*' \) ! -name '.*' ;;
        unit_tests) find tests/unit -name '*.c' ;;
        benchmarks) find bench -name '*.c' ;;
        fuzzers) find tests/fuzz -name '*.c' ;;
        all) for group in base modules commands embedded unit_tests benchmarks fuzzers; do list "$group"; done ;;
    esac
}

list "$1" | LC_ALL=C sort
