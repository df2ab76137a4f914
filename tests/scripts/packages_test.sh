#!/usr/bin/env bash
# Runs ensure_packages against stand-ins for dpkg-query, apt-get and sudo.
set -euo pipefail
# shellcheck source=tools/scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../tools/scripts/setup.sh"
unset MDCBENCH_NO_INSTALL

folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
mkdir "$folder/bin"
for tool in bash env sed sort; do ln -s "$(command -v $tool)" "$folder/bin"; done

stand_in() {
    printf '#!/usr/bin/env bash\n%s\n' "$2" >"$folder/bin/$1"
    chmod +x "$folder/bin/$1"
}

# expect "ABSENT PACKAGES" PATTERN: what ensure_packages says and runs must match the pattern.
expect() {
    local said
    said=$(ABSENT=" $1 " PATH=$folder/bin ensure_packages build test 2>&1)
    # shellcheck disable=SC2053
    [[ $said == $2 ]] || { echo "without '$1', expected '$2' but got '$said'"; exit 1; }
}

expect '' '*no apt*libhwy-dev*Highway*libgtest-dev*'

# shellcheck disable=SC2016
{
    stand_in dpkg-query 'for name in "${@:3}"; do [[ $ABSENT == *" $name "* ]] || printf "<installed>"; done'
    stand_in apt-get 'echo "ran: $*"'
    stand_in sudo '"$@"'
}
expect '' ''
expect 'libcurl4-openssl-dev mypy' ''
expect 'libhwy-dev liblinear-dev' 'Installing*: libhwy-dev liblinear-dev*update*--no-remove libhwy-dev liblinear-dev'
expect 'libcurl4-openssl-dev libcurl4-gnutls-dev' '*--no-remove libcurl4-openssl-dev'
MDCBENCH_NO_INSTALL=1 expect 'libhwy-dev' ''
