"""Compile the contracts into the artifacts that the wheel ships, so that users need no compiler."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ARTIFACTS = ROOT / "oracle" / "chain" / "artifacts"
SOURCES = {
    "Committee": "contracts/src/Committee.sol",
    "VerifyMeConsumer": "contracts/src/VerifyMeConsumer.sol",
}


def compile_artifacts() -> dict[str, str]:
    """Return the text of each artifact by its file name."""
    forge = ROOT / ".tools" / "bin" / "forge"
    if not forge.exists():
        sys.exit("forge is not installed. Run scripts/install_foundry.sh.")
    if subprocess.run([forge, "build", "--quiet", *SOURCES.values()], cwd=ROOT, check=False).returncode:
        sys.exit("The contracts do not compile.")
    artifacts = {}
    for name, source in SOURCES.items():
        built = json.loads((ROOT / "out" / Path(source).name / f"{name}.json").read_bytes())
        artifact = {"abi": built["abi"], "bytecode": built["bytecode"]["object"]}
        artifacts[f"{name}.json"] = json.dumps(artifact, indent=1, sort_keys=True) + "\n"
    return artifacts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--check", action="store_true", help="write nothing, and fail if an artifact is stale"
    )
    parser.add_argument("--folder", type=Path, default=ARTIFACTS, help="where the artifacts are kept")
    options = parser.parse_args()

    stale = {
        options.folder / name: text
        for name, text in compile_artifacts().items()
        if not (options.folder / name).exists() or (options.folder / name).read_text("utf-8") != text
    }
    if options.check and stale:
        sys.exit(
            f"Stale artifacts: {', '.join(path.name for path in stale)}. Run scripts/build_artifacts.py."
        )
    for path, text in stale.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")


if __name__ == "__main__":
    main()
