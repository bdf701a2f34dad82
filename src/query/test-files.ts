// Which files are the project's own tests, as against helpers, fixtures and the tests of borrowed code.
import { posix } from 'node:path';
import { FileFlag, SymbolFlag } from '../facts/graph.js';
import { isTestPath } from '../languages/registry.js';
import type { GraphFile } from '../store/rows.js';
import type { Graph } from './ask.js';
import { groupBy, isRunnableTest, isVendored } from './symbols.js';

/** A name that runners look for, wherever the file stands. */
const TEST_NAME = /[._-](test|spec|test-d|tst|cy|unittest)s?\.\w+$|^test[_-](?!help|util)|(Tests?|Spec|Suite|IT)\.\w+$/;
/** `@Test`, `[Fact]`, `#[tokio::test]`, `func testTotal`, `TEST_F(`. */
const ANNOTATES_TESTS =
  /(@|\[|::)(\w*Test\w*|test|Fact|Theory|rstest)[\s(\],]|\b(def|func|void|procedure) [tT]est|^TEST\w*\s*\(/m;
const TOP_LEVEL_TEST = /^(test|it|describe|suite)(\.\w+)*\s*[(`]/m;
const DECLARES_TESTS = /(?<![\w$.])(test|it|describe|suite|specify|main)(\.\w+)*\s*[(`]|\b(t|tap|Deno|QUnit)\.test\(/;
/** A script is a test too, if it does something and nothing loads it. */
const TOP_LEVEL_CALL = /^(await |assert |[\w$.:]+(\(|!\s*[({])|\(|(for|if|try)\b)/m;
const SAMPLE_PROJECT = /(^|\/)(testdata|__fixtures__|__mocks__|fixtures?\/[^/]+)\//;
const SUPPORT = /(^|[/_.-])(helpers?|support|includes?|utils?|fixtures?|assets|lib|common|setup|run\w*)[/.]/i;

/** Languages that suites are written in, and that we do not parse. */
const UNPARSED: Readonly<Record<string, string>> = {
  '.bats': 'Bats',
  '.clj': 'Clojure',
  '.coffee': 'CoffeeScript',
  '.erl': 'Erlang',
  '.exp': 'Expect',
  '.exs': 'Elixir',
  '.feature': 'Gherkin',
  '.fs': 'F#',
  '.groovy': 'Groovy',
  '.hs': 'Haskell',
  '.jl': 'Julia',
  '.ml': 'OCaml',
  '.phpt': 'PHPT',
  '.ps1': 'PowerShell',
  '.r': 'R',
  '.robot': 'Robot Framework',
  '.sh': 'shell',
  '.t': 'Perl',
  '.tcl': 'Tcl',
  '.test': 'test scripts',
  '.vim': 'Vim script',
  '.zig': 'Zig',
};
/** Fewer files than this share of the parsed tests are scripts beside a suite, and no suite. */
const LEAST_SUITE_SHARE = 0.1;

/** `tests/vendor/` holds the tests of a part that is called so. */
function isBorrowed(path: string): boolean {
  return (isVendored(path) && !/(^|\/)(tests?|specs?)\/(\w+\/)?vendor\/[^/]+$/.test(path)) || SAMPLE_PROJECT.test(path);
}

/** Whether a runner would find tests in the file: it is a test, or product code with tests inside. */
export function holdsTests({ reader, sources }: Graph, file: GraphFile): boolean {
  if (isBorrowed(file.path)) return false;
  if (!(file.flags & FileFlag.Test)) return reader.filesWithSymbolFlag(SymbolFlag.Test).has(file);
  if (!isRunnableTest(file)) return false;
  if (TEST_NAME.test(posix.basename(file.path))) return true;
  return reader.memo(`holds tests ${file.row}`, () => {
    const text = sources.raw(file.path);
    if (!text) return true;
    // A file that others use may only declare tests on their behalf, inside a function.
    const isUsed = reader.filesUsing(file).some(({ flags }) => flags & FileFlag.Test);
    if (isUsed) return ANNOTATES_TESTS.test(text) || TOP_LEVEL_TEST.test(text);
    if (ANNOTATES_TESTS.test(text) || DECLARES_TESTS.test(text)) return true;
    const inherits = reader.edgesIn(file).some(({ kind, to }) => kind === 'extends' && to.isTest && to.home !== file);
    return inherits || TOP_LEVEL_CALL.test(text);
  });
}

export function parsedTests(graph: Graph): GraphFile[] {
  return graph.reader.memo('tests', () => graph.reader.files().filter((file) => holdsTests(graph, file)));
}

/** The project's suites in languages that are not parsed, by language. */
export function unparsedSuites(graph: Graph): Map<string, GraphFile[]> {
  const languageOf = ({ path }: GraphFile): string => UNPARSED[posix.extname(path).toLowerCase()] ?? '';
  const isTest = ({ path }: GraphFile): boolean =>
    (isTestPath(path) || /^(t|features)\//.test(path)) && !isBorrowed(path) && !SUPPORT.test(path);
  const tests = graph.reader.textFiles().filter((file) => languageOf(file) && isTest(file));
  const least = parsedTests(graph).length * LEAST_SUITE_SHARE;
  return new Map([...groupBy(tests, languageOf)].filter(([, files]) => files.length >= least));
}
