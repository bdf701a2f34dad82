// Minitest, Test::Unit, RSpec and the test cases of Rails.
import { type Decl, Space } from '../../../facts/vocabulary.js';
import type { Resolver, Type } from '../../../resolve/api.js';
import { wholeName } from '../walk.js';

/** Modules that the test libraries include in their test cases, and that projects reopen to add their helpers. */
const TEST_HELPERS = [
  [/^(Minitest\.(Test|Spec)|ActiveSupport\.TestCase)$/, 'Minitest', 'Assertions'],
  [/^Test\.Unit\.TestCase$/, 'Test.Unit', 'Assertions'],
  [/^Action\w+\.(IntegrationTest|\w*TestCase)$/, 'ActiveSupport', 'TestCase'],
] as const;

/** The helper modules that a class has by inheriting from a library's test case. */
export function testHelpersOf(resolver: Resolver, decl: Decl): Type[] {
  const bases = decl.supers.map((base) => resolver.typeFrom(base));
  const names = [wholeName(decl), ...bases.flatMap((base) => (base.tag === 'external' ? [base.origin] : []))];
  const helpers = TEST_HELPERS.flatMap(
    ([testCase, home, name]) =>
      (names.some((own) => testCase.test(own)) && resolver.packageMember(home, name, Space.Type, decl.unit)) || [],
  );
  return helpers.map((helper) => resolver.asType(helper));
}

/** `let(:name) { … }` defines a method. A runner loads these libraries, so the file's path stands for an import. */
export const definesHelper = (word: string, path: string): boolean =>
  /^(let!?|subject)$/.test(word) && /(^|[/_])(test|spec)s?[/_.]/.test(path);
