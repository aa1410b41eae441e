#!/usr/bin/env bash
# Makes build/tracemine_VERSION_ARCH.deb from the build in build/. `./dev package` calls it.
set -euo pipefail
cd "$(dirname "$0")/.."
umask 022

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/debian/tracemine

# The program holds no path of its own, so what was built for one prefix runs under another.
meson install -C build --destdir "$work/staged" --strip --quiet >&2
program=$(find "$work/staged" -path '*/bin/tracemine')
mkdir -p "$root/DEBIAN"
mv "${program%/bin/tracemine}" "$root/usr"
mv "$root"/usr/share/zsh/{site-functions,vendor-completions}
gzip -9n "$root/usr/share/man/man1/tracemine.1"

# The package that holds a library has different names on Debian and Ubuntu.
package_of() {
    local library
    library=$(realpath "$(cc -print-file-name="$1")")
    dpkg-query --search "*/${library##*/}" | cut -d: -f1 | head -n 1
}

printf 'Source: tracemine\n\nPackage: tracemine\nArchitecture: any\n' >"$work/debian/control"
depends=$(cd "$work" && dpkg-shlibdeps -O "$root/usr/bin/tracemine" | cut -d= -f2-)
# These are loaded on first use, so dpkg-shlibdeps cannot see them.
for library in libcurl.so.4 libarchive.so.13 libedit.so.2; do
    depends+=", $(package_of "$library")"
done

version=$(build/tracemine --version | cut -d' ' -f2)
architecture=$(dpkg --print-architecture)
cat >"$root/DEBIAN/control" <<CONTROL
Package: tracemine
Version: $version
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-The tracemine authors}${DEBEMAIL:+ <$DEBEMAIL>}
Installed-Size: $(du -sk "$root/usr" | cut -f1)
Depends: $depends
Recommends: bubblewrap, git
Suggests: sqlite3
Section: devel
Priority: optional
Description: failure mining and statistics for the runs of coding agents
 tracemine imports or runs evaluation cases, redacts secrets, and keeps the
 runs in one SQLite file. It finds the failures that cost passes, compares
 harnesses, gates releases and writes proposals for what to change.
CONTROL

package=build/tracemine_${version}_$architecture.deb
dpkg-deb --root-owner-group --build "$root" "$package" >&2
echo "$package"
