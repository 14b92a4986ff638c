"""SciPy and Matplotlib, which only evaluation needs, come with the extra `eval`."""

from importlib.util import find_spec

from ruleout.errors import InputError


def require_extra() -> None:
    """Call it before any work. Everything else in this package imports them late, so that it loads without them."""
    if not (find_spec("scipy") and find_spec("matplotlib")):
        raise InputError('Evaluation needs the eval extra; in ruleout\'s folder, run pip install ".[eval]".')
