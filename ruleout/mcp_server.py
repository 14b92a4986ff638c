"""Serves `rule_out` and `verify` over the Model Context Protocol. Whoever starts it fixes the documents and model."""

from importlib.metadata import version
from typing import Any, cast

from langchain_core.messages import ToolMessage
from mcp import MCPError, types
from mcp.server import Server
from mcp.server.stdio import stdio_server
from pydantic import BaseModel, Field, ValidationError

from ruleout.errors import InputError, RuleoutError, invalid
from ruleout.graphs.verify import CheckKeywords, Verifier
from ruleout.language import findings
from ruleout.models.choice import reasoner_for
from ruleout.result import Result
from ruleout.settings import Settings
from ruleout.tool import create_elimination_tool
from ruleout.verification import Verification

_OF_THE_MODEL = ("base_url", "api_key_env", "prompts")
_WHEN_TO_ASK = " Use it to find the answer to one question. To check a text that is already written, use verify."
_VERIFY = (
    "Checks a text against the sources, claim by claim, and gives each a verdict and a quote. "
    "Use it on a draft before you send it, or on a statement that you doubt. To answer a question, use rule_out. "
    'The text is borne out only if the reply begins with "Grounded". Correct a contradicted claim from its quote. '
    "An unknown claim is one that the sources were not found to state: drop it, or say that it is unconfirmed."
)


class _Text(BaseModel):
    text: str = Field(description="The text to check, word for word.")
    question: str | None = Field(None, description="The question that the text answers, if there is one.")
    context: str | None = Field(None, description="Source text to check against, word for word. Never your own words.")


def create_server(model: str | None = None, judge: str | None = None, **keywords: Any) -> Server[Any]:
    """Nothing is loaded or indexed until the first call, so that a client's handshake is answered at once."""
    # Both tools have the one model, and so one budget and one limit on requests.
    reasoner = reasoner_for(model, Settings.parse(**keywords), judge)
    settings = {name: value for name, value in keywords.items() if name not in _OF_THE_MODEL}
    rule_out = create_elimination_tool(reasoner, **settings)
    verifier = Verifier(model=reasoner, **{n: v for n, v in settings.items() if n in CheckKeywords.__annotations__})
    schemas: dict[str, type[BaseModel]] = {"rule_out": cast(Any, rule_out.args_schema), "verify": _Text}

    def described(name: str, description: str, output: type[BaseModel]) -> types.Tool:
        return types.Tool(
            name=name,
            description=f"{description} {_sources(verifier.deps.settings)}",
            input_schema={**schemas[name].model_json_schema(), "title": name, "additionalProperties": False},
            output_schema=output.model_json_schema(mode="serialization"),
            annotations=types.ToolAnnotations(read_only_hint=True, open_world_hint=verifier.deps.settings.web),
        )

    async def list_tools(context: object, params: object) -> types.ListToolsResult:
        asking = described("rule_out", rule_out.description + _WHEN_TO_ASK, Result)
        return types.ListToolsResult(tools=[asking, described("verify", _VERIFY, Verification)])

    async def answer(name: str, fields: dict[str, Any]) -> types.CallToolResult:
        if name == "verify":
            checked = await verifier.acheck(cast(Any, fields))
            return _reply(findings.reply(checked), checked)
        told: ToolMessage = await rule_out.ainvoke({"type": "tool_call", "name": name, "args": fields, "id": name})
        return _reply(told.text, told.artifact)

    async def call_tool(context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name not in schemas:
            raise MCPError(types.INVALID_PARAMS, f"There is no tool named {params.name}.")
        try:
            return await answer(params.name, _fields(schemas[params.name], params.arguments or {}))
        except RuleoutError as error:
            return _reply(f"Error: {error}", None)

    return Server("ruleout", version=version("ruleout"), on_list_tools=list_tools, on_call_tool=call_tool)


async def serve(server: Server[Any]) -> None:
    """Until the client closes standard input."""
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())


def _fields(schema: type[BaseModel], arguments: dict[str, Any]) -> dict[str, Any]:
    if unknown := arguments.keys() - schema.model_fields.keys():
        raise InputError(f"There is no argument named {min(unknown)}; there are {', '.join(schema.model_fields)}.")
    try:
        return schema.model_validate({n: v for n, v in arguments.items() if v is not None}).model_dump()
    except ValidationError as error:
        raise invalid(error) from None


def _sources(settings: Settings) -> str:
    names = [f"the documents in {path.resolve().name}" for path in settings.docs] + ["the web"] * settings.web
    if not names:
        return "This server has no documents, so give the source text as context."
    return f"It searches {' and '.join(names)} itself."


def _reply(text: str, whole: BaseModel | None) -> types.CallToolResult:
    """The text is for a model to read, and the whole result for a program. Without one, the call has failed."""
    return types.CallToolResult(
        content=[types.TextContent(type="text", text=text)],
        structured_content=whole.model_dump(mode="json") if whole else None,
        is_error=whole is None,
    )
