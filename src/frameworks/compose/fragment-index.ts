import { type Fragment, SETTING_PART, UNKNOWN_PART } from '../../facts/fragments.js';

type Kind = Fragment['kind'];
export type Stored<K extends Kind> = Extract<Fragment<number>, { kind: K }>;
/** With the position of its file among those that are composed. */
export type Located<K extends Kind> = Stored<K> & { file: number };

/** The id by which other fragments ask for this one. */
function keyOf(fragment: Fragment<number>): string | number | undefined {
  switch (fragment.kind) {
    case 'mount':
      return fragment.child;
    case 'prefix':
    case 'middleware':
      return fragment.router;
    case 'setting':
      return fragment.key;
    case 'wrapper-call':
      return fragment.callee;
    case 'fields':
      return fragment.classes[0];
    default:
      return undefined;
  }
}

export function addTo<K, V>(lists: Map<K, V[]>, key: K, value: V): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** All files' fragments, in order of path. */
export class FragmentIndex {
  private readonly lists = new Map<string, Located<Kind>[]>();

  constructor(files: readonly (readonly Fragment<number>[])[]) {
    for (const [file, fragments] of files.entries()) {
      for (const fragment of fragments) {
        const [located, key] = [{ ...fragment, file }, keyOf(fragment)];
        addTo(this.lists, fragment.kind, located);
        if (key !== undefined) addTo(this.lists, `${fragment.kind} ${key}`, located);
      }
    }
  }

  all<K extends Kind>(kind: K): Located<K>[] {
    return (this.lists.get(kind) ?? []) as Located<K>[];
  }

  find<K extends Kind>(kind: K, key: string | number): Located<K>[] {
    return (this.lists.get(`${kind} ${key}`) ?? []) as Located<K>[];
  }

  /** `text` with the values of its settings. */
  settle(text: string): string {
    return text.replace(SETTING_PART, (_, key: string, fallback: string) => {
      const [value, other] = new Set(this.find('setting', key).map((setting) => setting.value));
      if (value === undefined) return fallback;
      return other === undefined ? value.replace(SETTING_PART, UNKNOWN_PART) : UNKNOWN_PART;
    });
  }
}
