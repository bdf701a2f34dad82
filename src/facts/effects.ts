// What a bridge sets off. The last word of its rule says so: `celery-job`, `laravel-mail`, `http-request`.

export const EFFECTS = ['job', 'mail', 'event', 'rpc', 'request'] as const;
export type Effect = (typeof EFFECTS)[number];

/** Undefined for any other rule, such as that of middleware. */
export function effectOf(rule: string): Effect | undefined {
  return EFFECTS.find((effect) => rule === effect || rule.endsWith(`-${effect}`));
}
