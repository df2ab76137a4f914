# shellcheck shell=bash
# What the project's scripts share. Source it. Its messages go to standard error.

project_root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

# Prints "PACKAGE DESCRIPTION" for each package of the named groups in packages.txt.
list_packages() {
    local group rest
    while read -r group rest; do
        if [[ -n $group && " $* " == *" $group "* ]]; then echo "$rest"; fi
    done <"$project_root/tools/scripts/packages.txt"
}

# Succeeds if any of the packages in "A|B" is installed.
is_installed() {
    local names
    IFS='|' read -ra names <<<"$1"
    [[ $(dpkg-query --show --showformat='<${db:Status-Status}>' "${names[@]}" 2>/dev/null) == *'<installed>'* ]]
}

# Installs what is missing of the named groups: ensure_packages build test
ensure_packages() {
    if [[ -n ${MDCBENCH_NO_INSTALL:-} ]]; then return; fi
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        echo "This system has no apt. If the build fails, install its own packages for these:"
        list_packages "$@" | sed 's/^/  /'
        return
    fi
    local package missing=() as_root=()
    while read -r package _; do
        is_installed "$package" || missing+=("${package%%|*}")
    done < <(list_packages "$@" | sort -u -k1,1)
    if ((${#missing[@]} == 0)); then return; fi

    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "Packages are missing, and there is no sudo. As root, run: apt-get install ${missing[*]}"
            echo "If you have them in another form, set MDCBENCH_NO_INSTALL=1."
            return 1
        fi
        as_root=(sudo)
    fi
    echo "Installing with ${as_root[*]:+sudo }apt-get (MDCBENCH_NO_INSTALL=1 skips this): ${missing[*]}"
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    # One unreachable source fails the update, but need not stop the installation.
    "${apt[@]}" update || true
    "${apt[@]}" install -y --no-install-recommends --no-remove "${missing[@]}"
} >&2

# Configures and builds a preset of CMakePresets.json: build_preset NAME [OPTIONS OF cmake --build]
build_preset() (
    cd "$project_root" || exit
    # CMake reads this for a new build folder only, so one that was set up by hand keeps working.
    if command -v ninja >/dev/null; then export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}; fi
    local log
    log=$(cmake --preset "$1" 2>&1) || { echo "$log"; exit 1; }
    cmake --build --preset "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(core_count)}" "${@:2}"
) >&2

# nproc alone would answer with OMP_NUM_THREADS.
core_count() {
    env -u OMP_NUM_THREADS nproc 2>/dev/null || getconf _NPROCESSORS_ONLN
}
