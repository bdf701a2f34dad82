"""An OpenAI Agents SDK agent that answers from the code graph.

    pip install openai-agents
    python openai_agent.py PROJECT                      # no model: lists the tools and calls one
    python openai_agent.py PROJECT "Who calls save?"    # needs OPENAI_API_KEY
"""

import argparse
import asyncio
import os
import shutil
import sys

from agents import Agent, Runner, set_tracing_disabled
from agents.mcp import MCPServerStdio

PROMPT = "Answer from the code graph, and cite file:line. Say so where a link is only a guess."

# Traces would upload every tool result, and so your source, a second time.
set_tracing_disabled(True)


async def answer(project: str, question: str | None, model) -> str:
    launch = {
        "command": shutil.which("codegraph") or sys.exit("codegraph is not on PATH."),
        "args": ["serve", "--mcp", "--path", os.path.abspath(project)],
    }
    # The default of five seconds is too short for codegraph_index on a large project.
    async with MCPServerStdio(launch, cache_tools_list=True, client_session_timeout_seconds=300) as server:
        if question is None:
            names = [tool.name for tool in await server.list_tools()]
            status = await server.call_tool("codegraph_status", {})
            return f"{', '.join(names)}\n{status.content[0].text}"
        agent = Agent(name="Code guide", instructions=PROMPT, model=model, mcp_servers=[server])
        return (await Runner.run(agent, question)).final_output


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Ask about a project that `codegraph init` has indexed.")
    parser.add_argument("project")
    parser.add_argument("question", nargs="?")
    parser.add_argument("--model", help="default: the SDK's")
    args = parser.parse_args()
    print(asyncio.run(answer(args.project, args.question, args.model)))
