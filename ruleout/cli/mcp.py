"""`ruleout mcp`."""

import asyncio
from importlib.util import find_spec
from typing import Any

from ruleout.errors import InputError


def run(**keywords: Any) -> int:
    if find_spec("mcp") is None:
        raise InputError('ruleout mcp needs the mcp extra; in ruleout\'s folder, run pip install ".[mcp]".')
    from ruleout.mcp_server import create_server, serve

    asyncio.run(serve(create_server(**keywords)))
    return 0
