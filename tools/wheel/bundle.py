"""Makes a wheel self-contained: bundle.py WHEEL FOLDER, run in the conda environment that built it.

It adds every shared library but glibc's, their licences and a font. `auditwheel repair` would leave out
libstdc++, GLib and X11, which a bare system lacks or has in too old a version.
"""

import json
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from elftools.elf.elffile import ELFFile

PREFIX = Path(sys.prefix)
FONTS = Path("/usr/share/fonts/truetype/liberation2")
FONT_LICENCE = Path("/usr/share/doc/fonts-liberation2/copyright")


def run(*words: str | Path) -> str:
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def libraries_of(binaries: list[Path]) -> dict[str, Path]:
    """The environment's libraries that these load, by the names under which they are asked for."""
    found = re.findall(r"(\S+) => (\S+)", run("ldd", *binaries))
    return {name: Path(path).resolve() for name, path in found if path.startswith(str(PREFIX))}


def private_name(name: str) -> str:
    """Another package in the same process may have loaded another version under the usual name."""
    return name.replace(".so", "-mdcbench.so", 1)


def rename_symbol_versions(binary: Path) -> None:
    """Ties the C++ runtime's symbols to the wheel's own copy, in that copy and in all that use it.

    Under the usual version names, an older libstdc++ that another package has loaded would supply some of
    them, and auditwheel would take them for demands on the system. The new names have the old lengths.
    """
    pattern = rb"(?<=\0)(?:GLI(?=BCXX_\d)|CXX(?=ABI_\d)|GCC(?=_\d))"
    binary.write_bytes(re.sub(pattern, b"MDC", binary.read_bytes()))


def demote_unique_symbols(binary: Path) -> None:
    """Makes ordinary global symbols of those with the binding STB_GNU_UNIQUE.

    The loader keeps one of each for the whole process, whatever its version. Two C++ runtimes would then
    share the numbers of their locale facets, and a stream would call the wrong facet and crash.
    """
    unique, ordinary, info_offset = 10, 1, 4  # in a 64-bit symbol, whose st_info has the binding on top
    with binary.open("rb") as file:
        table = ELFFile(file).get_section_by_name(".dynsym").header
    content = bytearray(binary.read_bytes())
    for at in range(table.sh_offset + info_offset, table.sh_offset + table.sh_size, table.sh_entsize):
        if content[at] >> 4 == unique:
            content[at] = ordinary << 4 | content[at] & 0xF
    binary.write_bytes(content)


def copy_licences(libraries: set[Path], folder: Path) -> None:
    for record in (PREFIX / "conda-meta").glob("*.json"):
        package = json.loads(record.read_text())
        if libraries.isdisjoint(PREFIX / file for file in package["files"]):
            continue
        own = folder / package["name"]
        own.mkdir(parents=True)
        (own / "PACKAGE").write_text(f"conda-forge's {record.stem}\nLicence: {package['license']}\n")
        texts = Path(package["extracted_package_dir"], "info/licenses")
        if texts.is_dir():
            shutil.copytree(texts, own, dirs_exist_ok=True)


def add_libraries(root: Path) -> None:
    binaries = [root / "mdcbench/mdcbench", *root.glob("mdcbench/_core.*.so")]
    libraries = libraries_of(binaries)
    folder = root / "mdcbench.libs"
    copy_licences(set(libraries.values()), folder / "licenses")
    renames = [word for name in libraries for word in ("--replace-needed", name, private_name(name))]
    for name, source in libraries.items():
        copy = folder / private_name(name)
        run("strip", "--strip-unneeded", "-o", copy, source)
        run("patchelf", "--set-soname", copy.name, copy)
        binaries.append(copy)
    for binary in binaries:
        rename_symbol_versions(binary)
        demote_unique_symbols(binary)
        run("patchelf", *renames, binary)
        # Unlike a RUNPATH, an RPATH comes before the user's LD_LIBRARY_PATH.
        run("patchelf", "--force-rpath", "--set-rpath", "$ORIGIN/../mdcbench.libs", binary)


def add_fonts(folder: Path) -> None:
    folder.mkdir()
    for file in (FONTS / "LiberationSans-Regular.ttf", FONTS / "LiberationSans-Bold.ttf", FONT_LICENCE):
        shutil.copy(file, folder)
    shutil.copy(Path(__file__).with_name("fonts.conf"), folder)


def main(wheel: str, folder: str) -> None:
    Path(folder).mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary:
        run("wheel", "unpack", "--dest", temporary, wheel)
        root = next(Path(temporary).iterdir())
        add_libraries(root)
        add_fonts(root / "mdcbench/bundled-fonts")
        tags = next(root.glob("*.dist-info/WHEEL"))
        machine = platform.machine()
        tags.write_text(tags.read_text().replace(f"-linux_{machine}", f"-manylinux_2_28_{machine}"))
        print(run("wheel", "pack", "--dest-dir", folder, root), end="")


if __name__ == "__main__":
    main(*sys.argv[1:])
