#!/usr/bin/env node
// Whether `affected`, given the source files of a small commit, selects the test that the commit edited, and how early.
// Usage, after a build: tests.mjs CHECKOUT... (with their history)
import { execFileSync } from 'node:child_process';
import { extname } from 'node:path';
import { nameOf, printRow } from './lib/data.mjs';
import { ours } from './lib/tools.mjs';

const COMMITS = 25;
const EARLY = 5;
const CODE = /\.(py|rb|php|[jt]sx?|go|java|kt|cs|erb|html|twig|vue|svelte)$/;
const TEMPLATE = /\.(erb|html|twig|vue|svelte)$/;
const TEST = /(^|\/)test_[^/]*\.py$|(^|\/)tests\.py$|[._](test|spec)\.\w+$|Tests?\.(php|java|kt|cs)$/;
const NOT_PRODUCT = /(^|\/)(tests?|specs?|__tests__|e2e|migrations?|migrate|docs?)\//i;

const git = (cwd, ...args) => execFileSync('git', args, { cwd, encoding: 'utf8', maxBuffer: 2 ** 28 });
const languageOf = (path) => extname(path).replace(/x$/, '');

/** The latest commits that edit one test and one or two source files of its language, all of which still exist. */
function commitsOf(checkout, tracked) {
  const log = git(checkout, 'log', '-3000', '--no-merges', '--no-renames', '--name-only', '--format=%x00');
  const commits = new Map();
  for (const commit of log.split('\0')) {
    const files = commit.split('\n').filter((file) => CODE.test(file));
    const [test, ...otherTests] = files.filter((file) => TEST.test(file));
    const sources = files.filter((file) => file !== test);
    if (!test || otherTests.length > 0 || sources.length > 2 || sources.some((file) => NOT_PRODUCT.test(file)))
      continue;
    const isOneSide = sources.some((file) => TEMPLATE.test(file) || languageOf(file) === languageOf(test));
    if (isOneSide && files.every((file) => tracked.has(file))) commits.set(files.join(), { sources, test });
  }
  return [...commits.values()].slice(0, COMMITS);
}

function printMeans(name, rows) {
  const mean = (i) => (rows.reduce((sum, row) => sum + Number(row[i]), 0) / rows.length).toFixed(2);
  printRow(name, rows.length, mean(0), mean(1), mean(2));
}

printRow('Repository', 'Commits', 'Found', 'Early', 'Share');
const all = process.argv.slice(2).flatMap((checkout) => {
  ours.index(checkout);
  const tracked = new Set(git(checkout, 'ls-files', '-z').split('\0'));
  const tests = [...tracked].filter((file) => TEST.test(file)).length;
  const rows = commitsOf(checkout, tracked).map(({ sources, test }) => {
    const chosen = ours
      .run(['affected', '--quiet', ...sources], checkout)
      .split('\n')
      .filter(Boolean);
    return [chosen.includes(test), chosen.slice(0, EARLY).includes(test), Math.min(1, chosen.length / tests)];
  });
  printMeans(nameOf(checkout), rows);
  return rows;
});
printMeans('All', all);
