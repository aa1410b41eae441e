#!/usr/bin/env bash
# Installs tracemine on a GitHub-hosted Ubuntu 24.04 runner. Add your agent and its toolchains.
set -euo pipefail

source=$(mktemp -d)
git clone --quiet "${TRACEMINE_GIT:?set the repository variable TRACEMINE_GIT}" "$source"
git -C "$source" checkout --quiet "${TRACEMINE_REVISION:-HEAD}"
"$source/dev" package
sudo apt-get install -y bubblewrap "$source"/build/tracemine_*.deb

# Ubuntu 24.04 lets only listed programs make user namespaces, which the sandbox needs.
sudo tee /etc/apparmor.d/bwrap >/dev/null <<'PROFILE'
abi <abi/4.0>,
profile bwrap /usr/bin/bwrap flags=(unconfined) {
  userns,
}
PROFILE
sudo apparmor_parser --replace /etc/apparmor.d/bwrap
