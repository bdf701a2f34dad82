// Respells what the grammars trip over. Every position stays, and nodes keep their written text.
import { type Mend, plainName } from '../../extract/mending.js';
import { parserFor } from '../../extract/parser.js';
import { parseAroundFaults } from '../../extract/recovery.js';
import { blank } from '../../extract/respelling.js';
import type { SyntaxTree } from '../../extract/syntax.js';

export type Dialect = 'javascript' | 'typescript' | 'tsx';

/** The grammars take a variable or function named `using` for the keyword, which only a name can follow. */
const USING_AS_NAME = /\busing(?= ?[(<.?,;:=[)\]}])/g;
/** The grammars end this statement at `require`, or at the line's end before `from`, and report no error. */
const EXPORTED_IMPORT = /^([ \t]*)export(?= import \w+ = require\()/gm;
const BEFORE_FROM = /\}\s*\n\s*from(?=\s*['"])/g;
/** The last space before type parameters that start a line. */
const BEFORE_TYPE_PARAMETERS = /[ \t](?=<\s*(?:const )?[A-Z]\w*\s*(?:[,>=]|extends\b))(?<=^[ \t]+)/gm;
const ENDS_TYPE = /(?<!\b(?:return|async|new|extends|await|yield|default|function|keyof|as))(?:[\w)\]}'"`]|(?<!=)>)$/;
const COMMENT_LINE = /^\s*(\/\/|\/\*|\*|$)/;

const underscores = (text: string): string => text.replace(/[^\n]/g, '_');

const MENDS: readonly Mend[] = [
  [/(?<=\bexport )type(?= \*)|(?<=\bimport )defer(?= \*)/g, blank],
  [/(?<=\bfrom ?['"][^'"\n]{1,200}['"] )(with|assert) ?\{[^{}]*\}/g, blank],
  // In a type, where the module's name is then lost, but not the call or the declaration around it.
  [
    /\bimport\(\s*['"][^'"\n]*['"]\s*\)(?=\s*[>.,|;)[])(?<=(?:typeof|keyof|[<:|,=])\s*import\([^()]*\))/g,
    (found) => underscores(found.replaceAll('\n', ' ')),
  ],
  // In JSX, an ampersand that starts no entity: in an attribute's value, and then in text.
  [/(?<=\w=)("[^"\n]*&[^"\n]*"|'[^'\n]*&[^'\n]*')/g, (found) => found.replaceAll('&', '_')],
  [
    /(?<=(?<!=)>|\})[^<>{}&]*&[^<>{}]*(?=<\/?[A-Za-z>]|\{)/g,
    (found) => (/[;=]\s*\n|\($/.test(found) ? found : found.replaceAll('&', '_')),
  ],
  [
    /(?<=[<,]\s*)(in out|in|out)(?= [A-Z])|\baccessor(?= [\w#])|(?<=\bfor \()await using(?= )/g,
    (found) => (found.startsWith('await') ? 'const'.padEnd(found.length) : blank(found)),
  ],
  // A keyword as the name of a member or an attribute.
  [/(?<=^[ \t]+)(in|instanceof)(?=\??[:(])|(?<= )(in|class|for)(?==["{])/gm, plainName],
  // The type arguments of a tagged template.
  [/(?<=\w)<(?:[^<>`]|<[^<>`]*>){1,500}>(?=`)/g, blank],
];

function endsType(text: string, lineStart: number): boolean {
  const lines = text.slice(Math.max(0, lineStart - 4000), lineStart).split('\n');
  const previous = lines.findLast((line) => !COMMENT_LINE.test(line)) ?? '';
  return ENDS_TYPE.test(previous.replace(/\s+\/\/.*|\s+$/, ''));
}

function opensSignature(text: string, open: number): boolean {
  let depth = 0;
  for (const { 0: mark, index } of text.slice(open, open + 4000).matchAll(/=>|[<>]/g)) {
    depth += Number(mark === '<') - Number(mark === '>');
    if (depth === 0) return text[open + index + 1] === '(';
  }
  return false;
}

/** Without a semicolon before it, `<T>(item: T): void` is read as the type arguments of the member above. */
function separateSignatures(text: string): string {
  return text.replace(BEFORE_TYPE_PARAMETERS, (space, at: number) =>
    opensSignature(text, at + 1) && endsType(text, at) ? ';' : space,
  );
}

export async function parseScript(dialect: Dialect, text: string): Promise<SyntaxTree> {
  const plain = text.replace(USING_AS_NAME, 'usin_').replace(BEFORE_FROM, (found) => found.replace(/\s/g, ' '));
  const code = dialect === 'javascript' ? plain : separateSignatures(plain).replace(EXPORTED_IMPORT, blank);
  return parseAroundFaults(await parserFor(dialect), code, { original: text, mends: MENDS });
}
