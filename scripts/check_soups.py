"""Runs the conformance cases on one engine of any build: `check_soups.py ENGINE COMMAND...`.

It checks what tests/product/conformance.rs does, for a program that `cargo test` cannot start.
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

CASES = Path(__file__).parent.parent / "tests/data/soups.json"


def problem_with(engine: str, command: list[str], case: dict[str, Any]) -> str | None:
    arguments = ["run", "--json", "--engine", engine, *case["args"]]
    result = subprocess.run(command + arguments, capture_output=True, encoding="utf-8")
    if result.returncode != (2 if "refuse" in case else 0):
        return f"exit code {result.returncode}: {result.stderr}{result.stdout}"
    if "refuse" in case:
        return None if case["refuse"] in result.stderr else f"refused in other words: {result.stderr}"
    report = json.loads(result.stdout)
    for field, expected in {"engine": engine, **case["expect"]}.items():
        if report[field] != expected:
            return f"{field} is {report[field]}, and should be {expected}"
    return None


def main() -> int:
    cases = json.loads(CASES.read_text(encoding="utf-8"))
    passed = 0
    for case in cases:
        problem = problem_with(sys.argv[1], sys.argv[2:], case)
        print(f"{case['name']}: {problem or 'ok'}", flush=True)
        passed += problem is None
    print(f"{passed} of {len(cases)} cases passed")
    return 0 if 0 < passed == len(cases) else 1


if __name__ == "__main__":
    sys.exit(main())
