import subprocess
import sys

WITHOUT = """
import sys
sys.modules.update(scipy=None, matplotlib=None)
from ruleout import calibrate, evaluate
from ruleout.cli.main import main
commands = ["eval q.jsonl --out run", "compare a.jsonl b.jsonl", "graph --out graph.png"]
print([main(command.split()) for command in commands])
"""


def test_without_the_extra_only_evaluation_is_refused_and_in_one_line(tmp_path):
    done = subprocess.run([sys.executable, "-c", WITHOUT], cwd=tmp_path, capture_output=True, text=True, check=True)

    assert (done.stdout, [path.name for path in tmp_path.iterdir()]) == ("[2, 2, 0]\n", ["graph.png"])
    assert ['pip install ".[eval]"' in line for line in done.stderr.splitlines()] == [True, True]
