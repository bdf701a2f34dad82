import { readText } from '../files/read.js';
import { languagesIn } from '../languages/claims.js';
import { languageNamed } from '../languages/registry.js';
import { type Scan, type ScannedFile, type Skipped, scanProject } from '../project/scan.js';
import { readSource, saysTooLarge } from '../project/source.js';
import { TEXT } from '../project/text-files.js';
import type { IndexFile } from '../store/index-file.js';
import { type KnownFile, knownFiles } from '../store/known-files.js';

/** An update that must parse more source than both of these is done as a first index. */
const REBUILT = { bytes: 1_000_000, share: 0.7 };

/** What the disk holds, as plain data. */
export interface Survey {
  files: ScannedFile[];
  skipped: Skipped[];
  maxFileSize: number;
  /** The paths that were looked at, if not all. */
  scope?: string[];
}

/** What must be done to make the index equal a survey. */
export interface Plan {
  survey: Survey;
  /** The index starts from nothing. */
  isWhole: boolean;
  toParse: (ScannedFile & { isNew: boolean })[];
  skipped: (Skipped & { isNew: boolean })[];
  removed: string[];
  /** Files with the same content under a new stamp. */
  touched: { path: string; stamp: string }[];
}

export interface ProjectScan extends Scan {
  /** The paths, present or not, that were read to tell the language of other files. */
  consulted: ReadonlySet<string>;
}

export function scan(root: string): ProjectScan {
  const consulted = new Set<string>();
  const languageOf = languagesIn((path) => {
    consulted.add(path);
    return readText(`${root}/${path}`, false);
  });
  return { ...scanProject(root, (path, extensions) => languageOf(path, extensions)?.name), consulted };
}

export function surveyOf({ files, skipped, config }: Scan): Survey {
  return { files, skipped, maxFileSize: config.maxFileSize };
}

export function surveyAll(root: string): Survey {
  return surveyOf(scan(root));
}

/** Looks at `paths` alone, by the rules of an earlier scan. */
export function surveySome({ examine, config }: Scan, paths: string[]): Survey {
  const found = paths.flatMap((path) => examine(path) ?? []);
  return {
    files: found.filter((file) => 'stamp' in file),
    skipped: found.filter((file) => 'reason' in file),
    maxFileSize: config.maxFileSize,
    scope: paths,
  };
}

export function planAnew(root: string, survey: Survey): Plan {
  return { ...compare(root, new Map(), survey), isWhole: true };
}

export function planUpdate(root: string, index: IndexFile, survey: Survey): Plan {
  return compare(root, knownFiles(index, survey.scope), survey);
}

export function changesFiles({ isWhole, toParse, skipped, removed }: Plan): boolean {
  return isWhole || toParse.length + skipped.length + removed.length > 0;
}

/** Whether starting from nothing is quicker: replacing a file's rows costs more than adding them. */
export function outweighsRebuild({ survey, isWhole, toParse }: Plan): boolean {
  if (isWhole || survey.scope) return false;
  const sourceBytes = (files: readonly ScannedFile[]): number =>
    files.reduce((bytes, { language, size, tooLarge }) => (language === TEXT || tooLarge ? bytes : bytes + size), 0);
  const bytes = sourceBytes(toParse);
  return bytes > REBUILT.bytes && bytes > REBUILT.share * sourceBytes(survey.files);
}

export function changesOf({ toParse, skipped, removed }: Plan): Record<'added' | 'changed' | 'removed', string[]> {
  const paths = (isNew: boolean): string[] =>
    [...toParse, ...skipped].flatMap((file) => (file.isNew === isNew ? file.path : [])).sort();
  return { added: paths(true), changed: paths(false), removed: removed.toSorted() };
}

export function pendingPaths({ toParse, skipped, removed }: Plan): string[] {
  return [...toParse, ...skipped]
    .map(({ path }) => path)
    .concat(removed)
    .sort();
}

function compare(root: string, known: Map<string, KnownFile>, survey: Survey): Plan {
  const plan: Plan = { survey, isWhole: false, toParse: [], skipped: [], removed: [], touched: [] };
  for (const file of survey.files) {
    const { path } = file;
    const old = known.get(path);
    known.delete(path);
    // A change of `maxFileSize` moves a file between parsed and only searched.
    const isComparable =
      old !== undefined &&
      (old.language === file.language ||
        (file.language === TEXT && languageNamed(old.language)?.looseSources !== undefined)) &&
      old.size === file.size &&
      file.tooLarge === (saysTooLarge(old.reason) ? old.reason : undefined);
    if (isComparable && old.stamp === file.stamp) continue;
    // A stamp that a second write could leave unchanged is not kept, so that the content is compared next time too.
    const stamp = file.recent ? '' : file.stamp;
    if (!isComparable || !hasSameContent(root, old)) plan.toParse.push({ ...file, stamp, isNew: !old });
    else if (stamp !== old.stamp) plan.touched.push({ path, stamp });
  }
  for (const file of survey.skipped) {
    const old = known.get(file.path);
    known.delete(file.path);
    if (old?.reason !== file.reason) plan.skipped.push({ ...file, isNew: !old });
  }
  plan.removed = [...known.keys()];
  return plan;
}

function hasSameContent(root: string, old: KnownFile): boolean {
  return old.hash !== '' && readSource(root, old.path, 0)?.hash === old.hash;
}
