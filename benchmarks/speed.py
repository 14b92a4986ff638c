"""Runs every speed and memory benchmark, each in a process of its own. Leave the machine idle meanwhile.

python benchmarks/speed.py [--full] [--model local]

--full takes the folder and the batch to 100,000 passages and 20,000 questions; the default is a tenth.
"""

import argparse
import subprocess
import sys
from pathlib import Path


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--full", action="store_true")
    parser.add_argument("--model", default="local")
    given = parser.parse_args()
    model, share = ["--model", given.model], 1 if given.full else 10
    runs = {
        "strategies": model,
        "interfaces": model,
        "features": model,
        "engine": [],
        "documents": [*model, "--passages", str(100_000 // share), "--words", "9"],
        "long_batch": [str(20_000 // share)],
        "hosted": [],
    }
    for name, arguments in runs.items():
        print(f"\n## {name}", flush=True)
        subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py"), *arguments], check=True)


if __name__ == "__main__":
    main()
