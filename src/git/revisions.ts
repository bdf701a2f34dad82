import { UserError } from '../errors.js';
import { missingObject, type ObjectStore } from './objects.js';
import { findRef, followRef, formerCheckout, formerValue } from './refs.js';
import type { WorkTree } from './work-tree.js';

const SUFFIX = /~(\d*)|\^\{(?:commit)?\}|\^(\d*)/g;
const FORMS = 'Give a branch, a tag or a commit, such as main, origin/main or HEAD~3';

function unknown(revision: string, fault: string, remedy: string): UserError {
  return new UserError('unknown-revision', `${JSON.stringify(revision.slice(0, 200))} ${fault}.`, remedy);
}

/** Follows tags. Undefined if `id` is a tree or a file. */
function peel(objects: ObjectStore, id: string): string | undefined {
  for (let target: string | undefined = id; target; ) {
    const object = objects.find(target);
    if (!object) throw missingObject(target);
    if (object.type !== 'tag') return object.type === 'commit' ? target : undefined;
    target = /^object ([\da-f]+)\n/.exec(object.bytes.toString('latin1', 0, 80))?.[1];
  }
  return undefined;
}

function upstreamOf({ layout, settings }: WorkTree, short: string): string | undefined {
  const ref = short === '' || short === 'HEAD' ? followRef(layout, 'HEAD')?.name : `refs/heads/${short}`;
  const branch = ref?.slice('refs/heads/'.length);
  const remote = settings.get(`branch.${branch}.remote`);
  const merged = settings.get(`branch.${branch}.merge`);
  if (!remote || !merged) return undefined;
  return followRef(layout, remote === '.' ? merged : merged.replace('refs/heads/', `refs/remotes/${remote}/`))?.id;
}

/** The object that a revision without `~` and `^` names. */
function lookUp(tree: WorkTree, objects: ObjectStore, name: string): string | undefined {
  const [, steps, rest] = /^@\{-([1-9]\d*)\}(.*)$/.exec(name) ?? [];
  if (steps) {
    const former = formerCheckout(tree.layout, Number(steps));
    return former && !former.includes('@{') ? lookUp(tree, objects, former + rest) : undefined;
  }
  const [, short = '', mark] = /^(.*)@\{(u|upstream|\d+)\}$/.exec(name) ?? [];
  if (mark?.startsWith('u')) return upstreamOf(tree, short);
  if (mark) {
    const ref = short ? findRef(tree.layout, short) : followRef(tree.layout, 'HEAD');
    return ref && formerValue(tree.layout, ref.name, Number(mark));
  }
  const ref = findRef(tree.layout, name === '@' ? 'HEAD' : name);
  if (ref) return ref.id;
  // `git describe` ends its names with an abbreviated id.
  const prefix = /(?:^|-\d+-g)([\da-f]{4,64})$/i.exec(name)?.[1]?.toLowerCase();
  const ids = prefix ? objects.idsStartingWith(prefix) : [];
  const commits = ids.length > 1 ? ids.filter((id) => peel(objects, id)) : ids;
  if (commits.length > 1) throw unknown(name, `could be ${commits.length} commits`, 'Give more of its digits.');
  return commits[0];
}

/** The commit that a revision names, as `git rev-parse <revision>^{commit}` gives it. */
export function resolveRevision(tree: WorkTree, objects: ObjectStore, revision: string): string {
  if (revision.includes('..')) throw unknown(revision, 'is a range, not one revision', `${FORMS}.`);
  const name = revision.split(/[~^]/, 1)[0] ?? '';
  const suffixes = revision.slice(name.length);
  const id = suffixes.replace(SUFFIX, '') === '' && name.length < 1000 ? lookUp(tree, objects, name) : undefined;
  if (!id && name === 'HEAD' && !followRef(tree.layout, name)?.id) {
    throw unknown(revision, 'names nothing, since this branch has no commit yet', 'Commit first.');
  }
  if (!id) throw unknown(revision, 'is not a revision of this repository', `${FORMS}; \`git fetch\` may bring it.`);
  let commit = peel(objects, id);
  if (!commit) throw unknown(revision, 'is not a commit', `${FORMS}.`);

  const parentOf = (child: string, place: number): string => {
    const parent = objects.commit(child).parents[place - 1];
    if (parent) return parent;
    throw objects.isShallow
      ? unknown(revision, 'lies beyond the history of this shallow clone', 'Run `git fetch --unshallow`.')
      : unknown(revision, `asks for a parent that ${child.slice(0, 7)} does not have`, 'See `git log --graph`.');
  };
  for (const [, generations, place] of suffixes.matchAll(SUFFIX)) {
    if (generations !== undefined)
      for (let left = Number(generations || 1); left > 0; left--) commit = parentOf(commit, 1);
    else if (place !== undefined && Number(place || 1) > 0) commit = parentOf(commit, Number(place || 1));
  }
  return commit;
}
