/** In the order in which they are listed. Apart from the tools, so that the command line can check a name without them. */
export const CODEGRAPH_TOOLS = [
  'context',
  'explore',
  'search',
  'node',
  'callers',
  'callees',
  'impact',
  'trace',
  'files',
  'status',
  'index',
] as const;
export type ToolName = (typeof CODEGRAPH_TOOLS)[number];
