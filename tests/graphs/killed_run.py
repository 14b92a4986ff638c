"""Run by test_checkpoints.py: starts a question, and is killed once every branch but Cairo's has been saved."""

import asyncio
import os
import signal
import sys
from contextlib import contextmanager

from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.sqlite import SqliteSaver
from scripted import Scripted

from ruleout import create_eliminator

THREAD = {"configurable": {"thread_id": "killed"}}


@contextmanager
def saver_at(address):
    with (PostgresSaver if "host=" in address else SqliteSaver).from_conn_string(address) as saver:
        saver.setup()
        yield saver


class Doomed(Scripted):
    async def judge(self, claim, passages):
        while claim.premise == "Cairo":
            tasks = (await asyncio.to_thread(self.graph.get_state, THREAD, subgraphs=True)).tasks
            running = [task.state.next for task in tasks if task.state and not task.result]
            if len(tasks) == 3 and running == [("entail",)]:
                os.kill(os.getpid(), signal.SIGKILL)
            await asyncio.sleep(0.05)
        return await super().judge(claim, passages)


if __name__ == "__main__":
    with saver_at(sys.argv[1]) as saver:
        model = Doomed({"Oslo": 99})
        model.graph = create_eliminator(model, checkpointer=saver)
        model.graph.invoke({"question": "Where is the depot?", "options": ["Lima", "Oslo", "Cairo"]}, THREAD)
