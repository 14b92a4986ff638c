"""The ways back, for when the outcome is in doubt."""

from ruleout.errors import CallError
from ruleout.language.quotes import merged
from ruleout.nodes.dependencies import Dependencies
from ruleout.nodes.state import State, Update, failed
from ruleout.scoring.backtracking import revived, way_back
from ruleout.scoring.candidates import RunOff, ranked
from ruleout.scoring.odds import mean_log_odds
from ruleout.services.pool import gather_all


async def backtrack(state: State, deps: Dependencies) -> Update:
    chosen = way_back(state, deps.policy(state["problem"]))
    assert chosen is not None, "the graph comes here only when there is a way back"
    move, why = chosen
    return {
        "moves": [*state["moves"], move],
        "round": state["round"] + 1,
        "wide": state["wide"] or move in ("look again", "plan again"),
        "step": {"summary": f"{move}: {why}"},
    }


async def revive(state: State, deps: Dependencies) -> Update:
    back = revived(state, deps.policy(state["problem"]))
    return {"candidates": back, "step": {"summary": f"back in: {', '.join(back)}"}}


async def run_off(state: State, deps: Dependencies) -> Update:
    """The top two alone, in both orders, since models favour certain positions."""
    pair = ranked(state)[:2]
    texts, labels = [candidate["text"] for candidate in pair], [candidate["label"] for candidate in pair]
    judgements = [premise["judgement"] for candidate in pair for premise in candidate["premises"]]
    cited = [judgement["quotes"][0]["passage"] for judgement in judgements if judgement and judgement["quotes"]]
    passages = merged(state["passages"], cited[:2])
    try:
        forward, backward = await gather_all(
            deps.reasoner.compare(state["problem"], order, passages) for order in (texts, texts[::-1])
        )
    except CallError as error:
        return failed("hold the run-off", error)
    lead = mean_log_odds([forward[0], backward[1]])
    winner, loser = labels if lead >= 0 else labels[::-1]
    return {"run_off": RunOff(labels=labels, log_odds=lead), "step": {"summary": f"{winner} is preferred to {loser}"}}
