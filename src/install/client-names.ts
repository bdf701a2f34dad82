/** Apart from the clients, so that the command line can check a name without them. */
export const CLIENT_NAMES = [
  'claude-code',
  'claude-desktop',
  'cursor',
  'codex',
  'opencode',
  'hermes',
  'gemini',
  'cline',
  'windsurf',
  'continue',
  'vscode',
] as const;
export type ClientName = (typeof CLIENT_NAMES)[number];

const ALIASES = new Map<string, ClientName>([
  ['claude', 'claude-code'],
  ['codex-cli', 'codex'],
  ['hermes-agent', 'hermes'],
  ['gemini-cli', 'gemini'],
  ['devin', 'windsurf'],
  ['vs-code', 'vscode'],
  ['copilot', 'vscode'],
]);

export function clientNamed(text: string): ClientName | undefined {
  const name = text.trim().toLowerCase();
  return CLIENT_NAMES.find((each) => each === name) ?? ALIASES.get(name);
}
