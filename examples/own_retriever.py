"""One graph for two customers, each answered from their own records by a retriever of ours.

RULEOUT_MODEL names the model; the default is the embedded one, which needs no key.
"""

import os

from langchain_core.documents import Document
from langchain_core.runnables import RunnableConfig, chain

from ruleout import create_eliminator

RECORDS = {
    "north": ["Orders are shipped from the depot in Oslo.", "Invoices are due in 30 days."],
    "south": ["Orders are shipped from the depot in Lima.", "Invoices are due in 14 days."],
}


@chain
def retriever(query: str, config: RunnableConfig) -> list[Document]:
    """Any runnable from a query to documents will do, such as `vector_store.as_retriever()`."""
    tenant = config["configurable"]["tenant"]
    best_first = sorted(RECORDS[tenant], key=lambda text: -len(set(text.split()) & set(query.split())))
    return [Document(text, metadata={"source": f"{tenant}/terms"}) for text in best_first]


graph = create_eliminator(model=os.getenv("RULEOUT_MODEL"), retriever=retriever)
question = {"question": "Where are orders shipped from?", "options": ["Oslo", "Lima", "Cairo"]}
outputs = graph.batch([question] * len(RECORDS), [{"configurable": {"tenant": tenant}} for tenant in RECORDS])

for tenant, output in zip(RECORDS, outputs, strict=True):
    result = output["result"]
    print(f"{tenant}: {result.status}")
    for candidate in result.candidates:
        if candidate.outcome == "chosen":
            evidence = candidate.premises[0].evidence[0]
            print(f"  {candidate.text}: “{evidence.quote}” ({evidence.source})")
