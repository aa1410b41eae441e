#!/usr/bin/env bash
# Checks the given files, or all, each with the tools of its language. `./dev lint` calls it.
set -euo pipefail
cd "$(dirname "$0")/.."

if [ $# -eq 0 ]; then
    mapfile -t all < <(find . \( -name '.?*' ! -name .ci -o -name build -o -name 'build-*' \) -prune \
        -o -type f -printf '%P\n' | sort)
    set -- "${all[@]}"
fi

formatted=() compiled=() python=() typed=() shell=() script=()
for file in "$@"; do
    case "$file" in
        *.[ch] | *.cpp) formatted+=("$file") ;;
        *.py) python+=("$file") ;;
        report/page/*.js) script+=("$file") ;;
        *.sh | dev | .ci/run) shell+=("$file") ;;
    esac
    case "$file" in
        examples/*/* | */templates/*) ;; # the cases' own projects, which this build does not compile
        *.c | *.cpp) compiled+=("$file") ;;
        tests/*) ;;
        *.py) typed+=("$file") ;;
    esac
done

status=0
[ ${#formatted[@]} -eq 0 ] || clang-format-14 --dry-run --Werror "${formatted[@]}" || status=1
[ ${#python[@]} -eq 0 ] || /usr/bin/python3 -m flake8 "${python[@]}" || status=1
[ ${#typed[@]} -eq 0 ] || /usr/bin/python3 -m mypy --no-error-summary "${typed[@]}" || status=1
[ ${#shell[@]} -eq 0 ] || shellcheck "${shell[@]}" || status=1
if [ ${#script[@]} -gt 0 ]; then
    export NODE_PATH=/usr/share/nodejs # Debian's modules, for a Node.js that came from elsewhere
    eslint --format unix "${script[@]}" || status=1
    # The page's scripts share one scope, so their types are checked together.
    tsc --allowJs --checkJs --noEmit --strict --target es2020 --typeRoots report/page \
        --lib es2020,dom,dom.iterable report/page/*.js || status=1
fi
[ ${#compiled[@]} -eq 0 ] || printf '%s\n' "${compiled[@]}" |
    xargs -P "$(nproc)" -n 1 clang-tidy-14 --quiet -p build --extra-arg=-fno-caret-diagnostics || status=1
exit "$status"
