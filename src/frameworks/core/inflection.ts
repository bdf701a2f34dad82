// English plurals, as far as the names of resources need them.

const IRREGULAR: readonly (readonly [one: string, many: string])[] = [
  ['person', 'people'],
  ['child', 'children'],
  ['medium', 'media'],
  ['status', 'statuses'],
  ['movie', 'movies'],
  ['news', 'news'],
  ['series', 'series'],
];

export function singular(word: string): string {
  const irregular = IRREGULAR.find(([, many]) => word.endsWith(many));
  if (irregular) return word.slice(0, -irregular[1].length) + irregular[0];
  return word
    .replace(/ies$/, 'y')
    .replace(/(ss|x|ch|sh)es$/, '$1')
    .replace(/(?<!s)s$/, '');
}

export function plural(word: string): string {
  const irregular = IRREGULAR.find(([one]) => word.endsWith(one));
  if (irregular) return word.slice(0, -irregular[0].length) + irregular[1];
  return /(ss|x|ch|sh)$/.test(word)
    ? `${word}es`
    : word.endsWith('s')
      ? word
      : `${word.replace(/(?<![aeiou])y$/, 'ie')}s`;
}
