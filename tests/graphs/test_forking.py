import os
import subprocess
import sys
from pathlib import Path

import pytest

OPENMP = {"OMP_NUM_THREADS": "2", "OMP_WAIT_POLICY": "passive"}  # With one thread it has no workers to lose.


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can fork a process with threads")
def test_a_forked_child_answers_and_exits_and_its_parent_goes_on(small_model, write):
    program, docs = Path(__file__).with_name("forked_run.py"), write("depot.txt", "The depot is in Oslo.")
    paths = os.pathsep.join(filter(None, [str(program.parents[1]), os.environ.get("PYTHONPATH")]))
    environment = {**os.environ, "PYTHONPATH": paths, **OPENMP}

    output = subprocess.check_output([sys.executable, program, small_model, docs], env=environment, text=True)

    assert output.splitlines() == ["parent Oslo Oslo True", "child Oslo Oslo True", "status 0", "parent Oslo Oslo True"]
