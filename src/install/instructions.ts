// An agent reads these in every conversation, so they are short.

export const CODEGRAPH_RULES = `## CodeGraph

Where a project has a \`.codegraph/\` folder, ask the graph before you grep or read files. It sees every saved edit.

- Where is X defined? \`codegraph_search\`. Its source or outline: \`codegraph_node\`.
- Who uses X, as for a rename? \`codegraph_callers\`. What does it call? \`codegraph_callees\`.
- What can break, and which tests do I run? \`codegraph_impact\`, for a symbol or \`since\` a git ref.
- How does A reach B? \`codegraph_trace\`.
- What do I read for this task? \`codegraph_context\`. How does this work? \`codegraph_explore\`.

The last two return source: use them for exploring, in a subagent if you have one. The others are light enough for the main conversation.
Use grep for literals: strings, comments, configuration. Check any link that is marked as a guess.
Without the tools, the command line answers the same: \`codegraph callers X\`. Without \`.codegraph/\`, offer to run \`codegraph init\`.`;

export const GRAPHPILOT_RULES = `## GraphPilot

Where a project has a \`.codegraph/\` folder, ask the graph before you grep or read files. It sees every saved edit.

- Where is X defined? \`gp_recall\`, with \`substring\` for part of a name.
- Who uses X, as for a rename? \`gp_callers\`. What does it call? The same, with \`direction: "callees"\`.
- What can break, and which tests do I run? \`gp_impact\`; \`since\` keeps to what a branch touched.
- Told that there is no index? \`gp_index\`.

Use grep for literals: strings, comments, configuration. Check any link that is marked as a guess.`;
