"""Starts `ruleout mcp` on the staff handbook and calls both its tools. It needs the extra `mcp`."""

import asyncio
import os
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters

flags = ["--docs", str(Path(__file__).parent / "handbook"), "--model", os.getenv("RULEOUT_MODEL", "local")]
server = StdioServerParameters(command=sys.executable, args=["-m", "ruleout", "mcp", *flags], env=dict(os.environ))


async def main() -> None:
    async with Client(server) as client:
        asked = {"question": "What colour of badge must visitors wear?", "options": ["Red", "Yellow"]}
        result = (await client.call_tool("rule_out", asked)).structured_content
        print(result["status"], result["answer_text"])
        reply = await client.call_tool("verify", {"text": "Contractors get 25 days of unpaid leave."})
        print(reply.content[0].text)


asyncio.run(main())
