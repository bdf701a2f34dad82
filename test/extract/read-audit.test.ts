import { expect, test } from 'vitest';
import { LANGUAGES } from '../../src/languages/registry.js';
import { createResolver } from '../../src/resolve/index.js';
import { unrecordedReads } from '../support/read-audit.js';

const files = { 'a.ts': 'export const table = { run() {} };', 'b.ts': "import './a';" };

const reading = (read) => (workspace) =>
  createResolver(workspace, {
    languages: LANGUAGES,
    prelude: () => undefined,
    findConstraints: () => undefined,
    findFragments({ project }) {
      read(project, project.members(project.file('a.ts'), 'table')[0].value.decl);
      return [];
    },
  });

test('the audit that every case runs under catches a read behind the tracker', async () => {
  const behind = reading((_, table) => table.members[0].params);
  expect(await unrecordedReads(files, behind)).toEqual([
    expect.stringContaining('b.ts reads members of a.ts#'),
    expect.stringContaining('b.ts reads params of a.ts#run'),
  ]);
  const recorded = reading((project, table) => project.allMembers(table)[0].params);
  expect(await unrecordedReads(files, recorded)).toEqual([]);
});
