// Apple's annotations and enum macros, which the grammar knows only in part.
import { Respelling } from '../../extract/respelling.js';
import type { Span } from '../../facts/source-text.js';
import { COMMENT, QUOTED } from '../shared/preprocess.js';

const ARGUMENTS = String.raw`(?:[ \t]*\((?:"(?:[^"\\\n]|\\.)*"|[^()"]|\((?:"(?:[^"\\\n]|\\.)*"|[^()"]|\([^()]*\))*\))*\))?`;
const ANNOTATION = String.raw`\b(?:(?:NS|API|CF|UI|OBJC|FOUNDATION|UIKIT|APPKIT)_(?!ENUM\b|OPTIONS|CLOSED_ENUM|ERROR_ENUM)[A-Z_]+|[A-Z_]*(?:_EXTERN|_INLINE|DEPRECATED|UNAVAILABLE|NOESCAPE)[A-Z_]*|[A-Z]+_EXPORT|__(?:deprecated\w*|attribute__))\b`;
const QUALIFIER = String.raw`\b(?:_N(?:ullable|onnull|ull_unspecified)\w*|__(?:nullable|nonnull|kindof|weak|strong|block|unused|autoreleasing|unsafe_unretained|bridge\w*)|IBOutlet|IBInspectable)\b|(?<=\([ \t]*)(?:nullable|nonnull|null_unspecified)(?=[ \t]+\w)`;
/** A macro that no file defines is told by its place: before a class or a member, or after a selector or a superclass. */
const MACRO = String.raw`\b[A-Z][A-Z\d]*_[A-Z\d_]+\b${ARGUMENTS}`;
const PLACED = String.raw`${MACRO}(?=(?:\s+${MACRO}){0,3}\s*@(?:interface|protocol|implementation|property|class|end)\b)|(?=[A-Z]+_)(?<=^(?:[-+][^;{}]{0,400}[\w)]|@(?:interface|property)\b.{1,200}[\w>)])\s+)(?<!(?:[:)*]|@interface|@property)\s*)${MACRO}(?=\s*(?:[;{]|[A-Z]+_)|$)`;
const PLATFORMS = String.raw`(?<platforms>\((?<=@available[ \t]?\()[^()]+\))`;
const ENUM = String.raw`(?:typedef\s+)?(?:NS|CF)_(?:ENUM|OPTIONS|CLOSED_ENUM|ERROR_ENUM)\s*\([\w ]+,\s*(?<name>\w+)\s*\)`;
/** React Native declares a module's methods through these. */
const EXPORTED_METHOD = String.raw`^[ \t]*RCT_(?<form>EXPORT|REMAP|EXTERN)(?:_BLOCKING_SYNCHRONOUS)?_METHOD\s*\((?<alias>\s*\w+\s*,)?`;
const EXPORTED_MODULE = String.raw`^[ \t]*RCT_EXPORT_MODULE\w*\s*\(\s*(?<module>\w*)[^)]*\);?`;
const FORMS = new RegExp(
  `${COMMENT}|${QUOTED}|(?<enumeration>${ENUM})|${EXPORTED_METHOD}|${EXPORTED_MODULE}|${PLATFORMS}|(?<blank>${ANNOTATION}${ARGUMENTS}|${QUALIFIER}|${PLACED}|@(?=(?:weak|strong)ify|onExit|available))`,
  'gm',
);

/** A macro that stood for an annotation of the method or class at `start`. */
export interface Marker extends Span {
  macro: string;
  argument: string;
}

function closingOf(text: string, from: number): number {
  for (let at = from, depth = 1; at < Math.min(text.length, from + 2000); at++) {
    depth += Number(text[at] === '(') - Number(text[at] === ')');
    if (depth === 0) return at;
  }
  return -1;
}

export function respell(text: string): { code: string; found: Marker[] } {
  const edits = new Respelling(text);
  const markers: Marker[] = [];
  for (const { 0: found, index: start, groups = {} } of text.matchAll(FORMS)) {
    const end = start + found.length;
    if (groups.blank || groups.platforms) edits.replace(start, end);
    else if (groups.name) {
      const name = start + found.lastIndexOf(groups.name);
      edits.replace(start, name, 'enum');
      edits.replace(name + groups.name.length, end);
    } else if (groups.module !== undefined) {
      edits.replace(start, end);
      markers.push({ macro: 'RCT_EXPORT_MODULE', argument: groups.module, start, end });
    } else if (groups.form && closingOf(text, end) >= 0) {
      edits.replace(start, end, '-(void)');
      edits.replace(closingOf(text, end), closingOf(text, end) + 1, groups.form === 'EXTERN' ? ';' : '');
      markers.push({ macro: 'RCT_EXPORT_METHOD', argument: groups.alias?.replace(/\W/g, '') ?? '', start, end });
    }
  }
  return { code: edits.toString(), found: markers };
}
