import { accessSync, constants, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join, resolve, sep } from 'node:path';

const isWindows = process.platform === 'win32';

export const inHome = (...parts: string[]): string => join(homedir(), ...parts);

/** The path in an environment variable, if it is set. */
export function pathIn(variable: string, ...parts: string[]): string | undefined {
  const value = process.env[variable];
  return value ? resolve(value, ...parts) : undefined;
}

export const xdgConfig = (): string => pathIn('XDG_CONFIG_HOME') ?? inHome('.config');
export const localAppData = (): string => pathIn('LOCALAPPDATA') ?? inHome('AppData', 'Local');

/** Where desktop applications keep their settings. */
export function applicationData(): string {
  if (isWindows) return pathIn('APPDATA') ?? inHome('AppData', 'Roaming');
  return process.platform === 'darwin' ? inHome('Library', 'Application Support') : xdgConfig();
}

/** Where the installer keeps its record. Not `~/.codegraph`, which would look like an index. */
export function stateFolder(): string {
  return join(isWindows ? localAppData() : (pathIn('XDG_STATE_HOME') ?? inHome('.local', 'state')), 'codegraph-pilot');
}

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Every program of that name on the PATH, in order. */
export function onPath(name: string): string[] {
  const endings = isWindows ? (process.env.PATHEXT ?? '.EXE;.CMD').split(';') : [''];
  const folders = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  return folders.flatMap((folder) => endings.map((ending) => join(folder, name + ending))).filter(isProgram);
}

export function shown(path: string): string {
  return path.startsWith(homedir() + sep) ? `~${path.slice(homedir().length)}` : path;
}
