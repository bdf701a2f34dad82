mcp_servers:
  codegraph:
    command: "codegraph"
    args: ["serve", "--mcp", "--path", "${workspaceFolder}"]
