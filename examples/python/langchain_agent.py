"""A LangChain agent, run by LangGraph, that answers from the code graph.

    pip install langchain langchain-mcp-adapters    # and your provider's package
    python langchain_agent.py PROJECT               # no model: lists the tools and calls one
    python langchain_agent.py PROJECT "Who calls save?" --model PROVIDER:MODEL
"""

import argparse
import asyncio
import os
import shutil
import sys

from langchain.agents import create_agent
from langchain_mcp_adapters.client import MultiServerMCPClient
from langchain_mcp_adapters.tools import load_mcp_tools

PROMPT = "Answer from the code graph, and cite file:line. Say so where a link is only a guess."


async def answer(project: str, question: str | None, model) -> str:
    server = {
        "transport": "stdio",
        "command": shutil.which("codegraph") or sys.exit("codegraph is not on PATH."),
        "args": ["serve", "--mcp", "--path", os.path.abspath(project)],
    }
    # One session keeps one server warm. client.get_tools() would start a new one for every call.
    async with MultiServerMCPClient({"codegraph": server}).session("codegraph") as session:
        tools = {tool.name: tool for tool in await load_mcp_tools(session)}
        if question is None:
            [status] = await tools["codegraph_status"].ainvoke({})
            return f"{', '.join(tools)}\n{status['text']}"
        agent = create_agent(model, list(tools.values()), system_prompt=PROMPT)
        result = await agent.ainvoke({"messages": [("user", question)]})
        return result["messages"][-1].text


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Ask about a project that `codegraph init` has indexed.")
    parser.add_argument("project")
    parser.add_argument("question", nargs="?")
    parser.add_argument("--model", help="PROVIDER:MODEL")
    args = parser.parse_args()
    if args.question and not args.model:
        parser.error("a question needs --model")
    print(asyncio.run(answer(args.project, args.question, args.model)))
