// The commands that run test files. They are only printed.
import { FileFlag } from '../../facts/graph.js';
import type { GraphFile } from '../../store/rows.js';
import type { Graph } from '../ask.js';
import { groupBy } from '../symbols.js';
import { dotnet, go, jvm, rust } from './compiled.js';
import { type Run, TestFile } from './runner.js';
import { javascript, php, python, ruby } from './scripting.js';

const BY_LANGUAGE: Readonly<Record<string, (test: TestFile) => Run | undefined>> = {
  csharp: dotnet,
  go,
  java: jvm,
  javascript,
  kotlin: jvm,
  php,
  python,
  ruby,
  rust,
  scala: jvm,
  typescript: javascript,
};
/** Keeps a command within what every shell takes. */
const MOST_TARGETS = 250;

export interface TestCommand {
  runner: string;
  /** Where it starts, from the root. */
  folder: string;
  words: string[];
}

export interface TestCommands {
  /** In the order of their first tests. */
  commands: TestCommand[];
  withoutRunner: string[];
}

export function runOf(graph: Graph, file: GraphFile): Run | undefined {
  return file.flags & FileFlag.Text ? undefined : BY_LANGUAGE[file.language]?.(new TestFile(graph, file));
}

export function commandsFor(graph: Graph, paths: readonly string[]): TestCommands {
  const runs = paths.map((path) => {
    const file = graph.reader.fileAt(path);
    return file && runOf(graph, file);
  });
  const groups = groupBy(
    runs.flatMap((run) => run ?? []),
    ({ folder, lead }) => JSON.stringify([folder, lead]),
  );
  const commands = [...groups.values()].flatMap((group) => {
    const [{ runner, folder, lead, spell }] = group as [Run];
    const targets = [...new Set(group.flatMap((run) => run.targets))];
    return Array.from({ length: Math.ceil(targets.length / MOST_TARGETS) || 1 }, (_, i) => {
      const own = targets.slice(i * MOST_TARGETS, (i + 1) * MOST_TARGETS);
      return { runner, folder, words: [...lead, ...(spell?.(own) ?? own)] };
    });
  });
  return { commands, withoutRunner: paths.filter((_, i) => !runs[i]) };
}
