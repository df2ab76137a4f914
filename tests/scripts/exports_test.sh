#!/usr/bin/env bash
# Every symbol that the library $1 exports must be a class or function that a public header marks for export.
set -euo pipefail
headers=$(dirname "${BASH_SOURCE[0]}")/../../core/include/mdcbench

public=$(cat "$headers"/*.hpp | tr '\n' ' ' | grep -oP '(class|struct) MDCBENCH_API \K\w+|\] MDCBENCH_API [^(]*?\K\w+(?=\()')
status=0
symbols=$(nm --dynamic --defined-only --just-symbols "$1")
[[ $symbols == *make_method* ]] || { echo "make_method is not exported"; status=1; }
for symbol in $symbols; do
    # A mangled name gives each of its parts with the length in front.
    if [[ $symbol =~ ^_Z(T[VIS])?NK?8mdcbench([0-9]+)(.*) ]] &&
        grep -qxF -- "${BASH_REMATCH[3]:0:${BASH_REMATCH[2]}}" <<<"$public"; then continue; fi
    echo "exported, but not public: $(c++filt "$symbol")"
    status=1
done
exit $status
