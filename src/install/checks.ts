// The parts of `doctor` that look at the machine and its clients. They only read.
import { existsSync } from 'node:fs';
import { dirname, isAbsolute } from 'node:path';
import { builtFile } from '../assets.js';
import { readBytes } from '../files/read.js';
import { CLIENT_NAMES, type ClientName } from './client-names.js';
import { CLIENTS, detectedClients } from './clients.js';
import { readTextFile, realPathOf } from './disk.js';
import { valueAt } from './formats/format.js';
import { reasonOf } from './installer.js';
import { runnerCacheOf, startsThisPackage, wordsOf } from './launch.js';
import { isProgram, onPath, shown } from './machine.js';
import { formatOf, keysOf, type Place, placesOf } from './places.js';

export interface Finding {
  check: string;
  /** Only `fail` means that something cannot work. */
  status: 'ok' | 'warn' | 'fail';
  detail: string;
  remedy?: string;
}

type Verdict = Omit<Finding, 'check'>;

const OLDEST_NODE = { major: 20, minor: 12 };
const LARGEST_SHIM = 2 ** 14;

export function checkNode(): Finding {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  const detail = `${process.version} at ${shown(process.execPath)}`;
  if (major > OLDEST_NODE.major || (major === OLDEST_NODE.major && minor >= OLDEST_NODE.minor)) {
    return { check: 'Node', status: 'ok', detail };
  }
  const remedy = `Install Node ${OLDEST_NODE.major}.${OLDEST_NODE.minor} or later, then run \`codegraph install\` again.`;
  return { check: 'Node', status: 'fail', detail: `${detail} is too old`, remedy };
}

/** A link to our script, or a package manager's shim that names the package. */
function isThisPackage(program: string): boolean {
  const real = realPathOf(program);
  if (dirname(real) === dirname(builtFile('build.json')) || real.includes('codegraph-pilot')) return true;
  return readBytes(real, { maxSize: LARGEST_SHIM })?.includes('codegraph-pilot') ?? false;
}

export function checkPath(name: string): Finding {
  const [first] = onPath(name);
  if (!first) {
    const remedy =
      "Add the package manager's folder of commands to PATH: `npm prefix -g`, plus /bin except on Windows.";
    return { check: 'PATH', status: 'warn', detail: `${name} is not on it`, remedy };
  }
  if (isThisPackage(first)) return { check: 'PATH', status: 'ok', detail: shown(first) };
  const remedy = "Uninstall that one, or put this package's folder of commands before it.";
  return { check: 'PATH', status: 'warn', detail: `${shown(first)} is another program of the same name`, remedy };
}

function judgeEntry(entry: unknown, where: string, reinstall: string): Verdict {
  const { url, disabled, enabled } = Object(entry) as Record<string, unknown>;
  const broken = (fault: string): Verdict => ({ status: 'fail', detail: `${where} ${fault}`, remedy: reinstall });
  if (disabled === true || enabled === false) {
    return { status: 'warn', detail: `${where} has the server switched off`, remedy: 'Switch it on in the client.' };
  }
  const [command, script = ''] = wordsOf(entry);
  if (!command) return url ? { status: 'ok', detail: `${where} names a URL, not tried` } : broken('has no command');
  const program = isAbsolute(command) ? [command].find(isProgram) : onPath(command)[0];
  if (!program) return broken(`starts ${shown(command)}, which is not there`);
  if (isAbsolute(script) && !existsSync(script)) return broken(`starts ${shown(script)}, which is not there`);
  if (runnerCacheOf(script) || runnerCacheOf(command)) return broken("starts a file in a package runner's cache");
  if (!startsThisPackage(entry) && !isThisPackage(program)) {
    return { status: 'warn', detail: `${where} starts another program, ${shown(program)}`, remedy: reinstall };
  }
  if (!isAbsolute(command)) {
    const remedy = `If the client does not find it: ${reinstall.replace('Run', 'run')}`;
    return { status: 'warn', detail: `${where} relies on a PATH that a desktop application may lack`, remedy };
  }
  return { status: 'ok', detail: where };
}

/** Undefined if the file has no entry of ours. */
function checkPlace(place: Place): Verdict | undefined {
  const where = shown(place.file);
  const reinstall = `Run \`codegraph install --target ${place.client}${place.root ? ' --location local' : ''}\`.`;
  try {
    const file = readTextFile(place.file);
    const data = file ? formatOf(place).parse(file.text) : {};
    const keys = keysOf(place, data);
    const entry = valueAt(data, keys) ?? valueAt(data, [...keys.slice(0, -1), 'graphpilot']);
    return entry === undefined ? undefined : judgeEntry(entry, where, reinstall);
  } catch (error) {
    return { status: 'fail', detail: `${where} cannot be read: ${reasonOf(error)}`, remedy: `Mend it. ${reinstall}` };
  }
}

function checkClient(name: ClientName, root: string, isDetected: boolean): Finding[] {
  const places = [...placesOf(name), ...placesOf(name, root)].filter(({ part }) => part === 'server');
  const verdicts = places.flatMap((place) => checkPlace(place) ?? []);
  if (verdicts.length === 0 && isDetected) {
    const remedy = `Run \`codegraph install --target ${name}\`.`;
    verdicts.push({ status: 'warn', detail: 'is installed, but does not have the server', remedy });
  }
  return verdicts.map((verdict) => ({ check: CLIENTS[name].title, ...verdict }));
}

export function checkClients(root: string): Finding[] {
  const detected = detectedClients();
  const findings = CLIENT_NAMES.flatMap((name) => checkClient(name, root, detected.includes(name)));
  if (findings.length > 0) return findings;
  const remedy = 'Run `codegraph install --target <client>`, or `--print-config <client>` for an entry to paste.';
  return [{ check: 'Clients', status: 'warn', detail: 'none was found', remedy }];
}
