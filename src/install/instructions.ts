// An agent reads these in every conversation, so they are short.

export const CODEGRAPH_RULES = `## CodeGraph

Ask the code graph before you grep or read files. It sees every saved edit, and quotes the lines that you would have looked up.

- How does this work? \`codegraph_explore\`, with the question and then the functions that you expect; guesses help. Those that it finds come whole, with their other uses, so name every link that you expect: this call is then often the only one. It also answers "which routes can reach X?". For a bug or a task, give its whole text to \`codegraph_context\`.
- If a step is missing, read it with \`codegraph_node\`, which takes several symbols. Do not ask again for what was marked whole.
- A literal or a pattern? \`codegraph_grep\` searches every text file, and names the function around each line.
- Who uses X, as for a rename or a new signature? \`codegraph_callers\`; X may be a field, a table, a library's function or an environment variable. Line 1 says "complete" when no other occurrence is left in any file, and otherwise the doubtful lines are listed.
- How does A reach B, or what does a route do? \`codegraph_trace\`.
- What can break, and which tests do I run? \`codegraph_impact\`, for a symbol or \`since\` a git ref.
- New to the repository? \`codegraph_files\` with no arguments.

In another git work tree, give its folder as \`projectPath\`. Without the tools, the command line answers the same: \`codegraph callers X\`. If told that there is no index, offer to run \`codegraph init\`.`;

export const GRAPHPILOT_RULES = `## GraphPilot

Ask the code graph before you grep or read files. It sees every saved edit.

- Where is X defined? \`gp_recall\`, with \`substring\` for part of a name.
- Who uses X, as for a rename? \`gp_callers\`: line 1 says whether the list is complete. What does it call? The same, with \`direction: "callees"\`.
- What can break, and which tests do I run? \`gp_impact\`; \`since\` keeps to what a branch touched.
- Told that there is no index? \`gp_index\`.

In another git work tree, give its folder as \`path\`. Use grep for literals: strings, comments, configuration.`;
