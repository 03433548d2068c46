"""Prints the licenses of the crates that are linked into the program: `crate_licenses.py TARGET...`.

Each crate's own files are copied as they are, with those of the fonts and the other code that it carries.
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

LICENSE_FILE = re.compile(r"(?i)(.*/)?((un)?licen[cs]e|copying|copyright|notice)[^/]*|fonts/.*\.txt")
NEED_NO_NOTICE = ["BSL-1.0", "CC0-1.0"]


def output_of(*command: str) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def linked_crates(targets: list[str]) -> list[dict[str, Any]]:
    options = ["--edges=normal,no-proc-macro", "--prefix=none", *(f"--target={it}" for it in targets)]
    tree = output_of("cargo", "tree", "--locked", *options)
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    crates = json.loads(output_of("cargo", "metadata", "--locked", "--format-version=1"))["packages"]
    return [it for it in crates if it["source"] and (it["name"], "v" + it["version"]) in linked]


def texts_of(crate: dict[str, Any], standard_texts: Path) -> list[str]:
    folder = Path(crate["manifest_path"]).parent
    own = [it for it in folder.rglob("*") if LICENSE_FILE.fullmatch(it.relative_to(folder).as_posix())]
    files = [it for it in sorted(own) if it.is_file() and it.suffix != ".rs"]
    # Some crates name a license and leave its text out.
    if not any(file.parent == folder for file in files):
        named = [standard_texts / f"{name}.txt" for name in re.findall(r"[\w.-]+", crate["license"] or "")]
        files += [file for file in named if file.exists()]
    if not files and crate["license"] in NEED_NO_NOTICE:
        return ["This license asks for no notice in a compiled program."]
    if not files:
        sys.exit(f"There is no text for the license of {crate['name']}: {crate['license']}")
    return [file.read_text(encoding="utf-8", errors="replace").strip() for file in files]


def main() -> None:
    standard_texts = Path(output_of("rustc", "--print=sysroot").strip(), "share/doc/rust/licenses")
    users = defaultdict(list)
    for crate in linked_crates(sys.argv[1:]):
        authors = ", ".join(author.split(" <")[0] for author in crate["authors"]) or "its contributors"
        for text in dict.fromkeys(texts_of(crate, standard_texts)):
            users[text].append(f"{crate['name']} {crate['version']} ({crate['license']}), by {authors}")
    sections = ["\n".join(["=" * 80, *crates, "-" * 80, text]) for text, crates in users.items()]
    sys.stdout.buffer.write("\n\n".join(sections).encode() + b"\n")


if __name__ == "__main__":
    main()
