// The runners of Go, Rust, the JVM and .NET, which take packages, targets and classes in place of files.
import { posix } from 'node:path';
import { asOperand, type Run, type TestFile, within } from './runner.js';

export function go(test: TestFile): Run {
  const folder = test.nearest(/^go\.mod$/) ?? '.';
  const own = within(folder, posix.dirname(test.path));
  return { runner: 'go test', folder, lead: ['go', 'test'], targets: [own === '.' ? own : `./${own}`] };
}

/** The options that choose the file's target, or where that is not plain, all targets of its kind. */
function cargoTargets(test: TestFile, folder: string): string[] {
  const [top = '', next = '', ...deeper] = within(folder, test.path).split('/');
  if (top === 'src') {
    const has = (name: RegExp): boolean => test.find(`${folder}/src`, name) !== undefined;
    return has(/^lib\.rs$/) && !has(/^(main\.rs|bin)$/) ? ['--lib'] : ['--tests'];
  }
  const kind = { tests: 'test', benches: 'bench', examples: 'example' }[top];
  const isPlain = !test.read(folder, /^Cargo\.toml$/).includes(`[[${kind}]]`);
  const isTarget = deeper.length === 0 || test.find(`${folder}/${top}/${next}`, /^main\.rs$/);
  return kind && isPlain && isTarget ? [`--${kind}=${next.replace(/\.rs$/, '')}`] : [kind ? `--${top}` : '--tests'];
}

export function rust(test: TestFile): Run | undefined {
  const folder = test.nearest(/^Cargo\.toml$/);
  if (!folder) return undefined;
  const spell = (targets: string[]): string[] => targets.flatMap((target) => target.split(/=(?!-)/));
  return { runner: 'Cargo', folder, lead: ['cargo', 'test'], targets: cargoTargets(test, folder), spell };
}

const GRADLE_BUILD = /\.gradle(\.kts)?$/;
const POM = /^pom\.xml$/;

function gradle(test: TestFile, folder: string): Run {
  // A module needs no build file of its own.
  const [, module = '.', sourceSet = 'test'] = within(folder, test.path).match(/^(?:(.+?)\/)?src\/([^/]+)\//) ?? [];
  const prefix = module === '.' ? ':' : `:${module.replaceAll('/', ':')}:`;
  const program = test.find(folder, /^gradlew$/) ? './gradlew' : 'gradle';
  const home = posix.join(folder, module);
  const isAndroid = /\bandroid\s*\{|\bandroid[.-](application|library)/.test(test.read(home, GRADLE_BUILD));
  // These tasks only gather others, and take no filter.
  const gathering = /^android(Instrumented)?Test/.test(sourceSet)
    ? 'connectedAndroidTest'
    : sourceSet === 'commonTest'
      ? 'allTests'
      : isAndroid && sourceSet !== 'jvmTest' && 'test';
  if (gathering) return { runner: 'Gradle', folder, lead: [program], targets: [prefix + gathering] };
  const spell = (names: string[]): string[] => names.flatMap((name) => ['--tests', name]);
  return { runner: 'Gradle', folder, lead: [program, prefix + sourceSet], targets: test.classes(), spell };
}

function maven(test: TestFile, module: string): Run {
  const name = (folder: string): string => posix.basename(folder);
  const reactor = (own: string): string => {
    const above = test.folders.slice(test.folders.indexOf(own) + 1);
    const parent = above.find((folder) => test.read(folder, POM).includes(`${name(own)}</module>`));
    return parent ? reactor(parent) : own;
  };
  const folder = reactor(module);
  const modules =
    folder === module
      ? []
      : ['-pl', asOperand(within(folder, module)), '-am', '-Dsurefire.failIfNoSpecifiedTests=false'];
  const program = test.find(folder, /^mvnw$/) ? './mvnw' : 'mvn';
  // Integration tests run on the packaged module, under another plugin.
  if (/IT\.\w+$/.test(test.path) && test.folders.some((one) => test.read(one, POM).includes('failsafe'))) {
    const lead = [program, 'verify', ...modules, '-Dfailsafe.failIfNoSpecifiedTests=false'];
    return { runner: 'Maven', folder, lead, targets: test.classes(), spell: (names) => [`-Dit.test=${names}`] };
  }
  const lead = [program, 'test', ...modules];
  return { runner: 'Maven', folder, lead, targets: test.classes(), spell: (names) => [`-Dtest=${names}`] };
}

export function jvm(test: TestFile): Run | undefined {
  const nearest = test.nearest(/^pom\.xml$|\.gradle(\.kts)?$/);
  if (!nearest) return undefined;
  if (test.find(nearest, POM)) return maven(test, nearest);
  return gradle(test, test.nearest(/^settings\.gradle(\.kts)?$/) ?? nearest);
}

export function dotnet(test: TestFile): Run | undefined {
  const home = test.nearest(/\.csproj$/);
  if (!home) return undefined;
  const project = asOperand(posix.join(home, test.find(home, /\.csproj$/) ?? ''));
  const spell = (names: string[]): string[] => [
    '--filter',
    names.map((name) => `FullyQualifiedName~${name}`).join('|'),
  ];
  return { runner: 'dotnet', folder: '.', lead: ['dotnet', 'test', project], targets: test.classes(), spell };
}
