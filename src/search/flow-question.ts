// Reads a question about how something works: its words, the symbols that it names, and its direction.
import { basename } from 'node:path';
import { TABLE_PREFIX } from '../facts/tables.js';
import { wordsIn } from '../facts/word-parts.js';
import type { Graph } from '../query/ask.js';
import { isFake } from '../query/flow.js';
import { isType } from '../query/symbols.js';
import type { GraphSymbol } from '../store/rows.js';
import { holdersOf, looksLikeCode, meaningsOf, tokensIn } from './names.js';
import { type QueryTerm, termsOfParts } from './question-terms.js';
import { FRAMING } from './synonyms.js';

const MOST_NAMES = 16;
/** A name that fits more symbols than this is only a word. */
const MOST_NAMESAKES = 8;
const MOST_WORDS = 200;
/** The words that say what kind of cause is wanted, against 1 for those of the effect. */
const CAUSES_EMPHASIS = 0.4;
/** "Which routes or jobs can send mail?": what is asked for, then the effect. */
const ASKS_FOR_CAUSES =
  /^(.*?(?:^|[,.;] *|\b(?:at|from|in|list|find) )(?:which|who|where|what(?! happens| does| is\b)|all)\b.*?)\b(?:can|could|may|might|that|ends? up|leads? to|causes?|triggers?|calls?(?! can)|reach(?:es)?)\b(?! (?:or|and)\b)(.+)|^((?:which|who) \S+(?: (?:or|and) \S+)?) (.+)/is;

/** "What writes to table:orders?", where the table is the effect. */
const ASKS_FOR_USERS = /^\s*(what(?! happens)|which|who|where|list|find)\b/i;
const WRITES = /\b(writ|insert|updat|delet|chang|modif|sav|creat|add|set)(e|es|s|d|ed|ing|ten|y|ies|ied)?\b/i;
const TO_THE_DATABASE = /(?<=\b(?:to|in|into|from|reach|reaches)) the (?:database|db)(?=\s*(?:[?.,]|$))/gi;
const ABOUT_VIEWS = /\b(render|display|show[ns]|template|partial|layout|html\b)/i;

export interface FlowQuestion {
  terms: QueryTerm[];
  /** For each name, in the question's order: the symbols that it may mean. */
  names: GraphSymbol[][];
  /** What looks like a name, and is no symbol's. */
  unknownNames: string[];
  /** How many names stand in a list of their own, rather than in a sentence. */
  listed: number;
  /** It asks what can lead to an effect. */
  isBackward: boolean;
  /** It asks what writes, so what only reads is no cause. */
  wantsWrites: boolean;
  /** It asks what is shown, so a template is as likely a step as a function. */
  wantsViews: boolean;
}

/** The names that a reader adds after its last sentence. Among them a plain word is a name too. */
function hintsIn(question: string): string[] {
  const words = question.trim().split(/\s+/);
  const end = words.findLastIndex((word, i) => i < words.length - 1 && /^[^_]*[?.]$/.test(word));
  const tokens = end < 0 || /^[^_]*[?.]$/.test(words.at(-1) ?? '') ? [] : tokensIn(words.slice(end + 1).join(' '));
  return tokens.filter((token) => looksLikeCode(token) || /^\p{Lu}/u.test(token)).length * 2 >= tokens.length
    ? tokens
    : [];
}

/** A flow runs through real functions, rather than through their fakes or a type of the same name. */
function likeliestOf(meanings: GraphSymbol[]): GraphSymbol[] {
  const real = meanings.filter((symbol) => !isFake(symbol));
  const functions = real.filter(({ kind }) => kind === 'function' || kind === 'method');
  const isMixed = functions.length > 0 && real.some(isType);
  return isMixed ? functions : real.length > 0 ? real : meanings;
}

/** In `Cart total`, the class only says which `total` is meant. */
function narrowByOwners(graph: Graph, named: Map<string, GraphSymbol[]>): void {
  const owners = [...named].filter(([, meanings]) => meanings.some(isType));
  for (const [token, meanings] of named) {
    for (const [name, types] of owners) {
      const own = meanings.filter((symbol) => types.some((type) => type === graph.reader.parentOf(symbol)));
      if (own.length === 0) continue;
      named.set(token, own).delete(name);
      break;
    }
  }
}

export function readFlowQuestion(graph: Graph, question: string): FlowQuestion {
  const tokens = [...new Set(tokensIn(question))];
  // A list of names, however plain, means those symbols. A sentence means only those that look like code.
  const isList = tokens.length <= MOST_NAMES && tokens.every((token) => meaningsOf(graph, token).length > 0);
  const named = new Map<string, GraphSymbol[]>();
  let text = question.slice(0, MOST_WORDS * 20);
  const hints = hintsIn(question);
  const unknownNames: string[] = [];
  for (const token of tokens
    .filter((one) => isList || looksLikeCode(one) || hints.includes(one))
    .slice(0, MOST_NAMES)) {
    const declared = likeliestOf(meaningsOf(graph, token));
    // Beside a list of names, a product's name in the sentence is only a word.
    const isWord = hints.length > 0 && !hints.includes(token) && !token.includes('_');
    const meanings = declared.length > 0 || isWord ? declared : holdersOf(graph, token);
    if (meanings[0]) named.set(token, meanings);
    else if (/^[A-Z][A-Z\d]*(_[A-Z\d]+)+$/.test(token) || (hints.includes(token) && /^\w+$/.test(token)))
      unknownNames.push(token);
    // The folders of a path say where a symbol is, not what the question is about.
    if (/\.\w+[:#]/.test(token)) text = text.replaceAll(token, meanings[0]?.qualifiedName ?? token.replace(/.*\//, ''));
  }
  narrowByOwners(graph, named);
  for (const [token, meanings] of named) if (meanings.length > MOST_NAMESAKES) named.delete(token);
  for (const [phrase, name] of text.matchAll(/\b(\w+)`? table\b/gi)) {
    const tables = meaningsOf(graph, TABLE_PREFIX + name).filter(({ kind }) => kind === 'table');
    if (tables.length === 0) continue;
    for (const token of [name, `\`${name}\``]) named.delete(token as string);
    named.set(phrase, tables);
  }
  // A flow ends at its tables anyway, and the word would only match the code that opens a connection.
  if (graph.reader.tables().length > 0) text = text.replace(TO_THE_DATABASE, '');
  // "How does flask route a request" names the project, not a part of it.
  const project = basename(graph.root).toLowerCase();
  const wordsOf = (part: string): string[] =>
    wordsIn(part)
      .filter((word) => !FRAMING.has(word.toLowerCase()) && word.toLowerCase() !== project)
      .slice(0, MOST_WORDS);
  const [, ...clauses] = (!/\bhow\b/i.test(text) && text.match(ASKS_FOR_CAUSES)) || [];
  const [causes, effect] = clauses.filter((clause) => clause !== undefined);
  const parts = [
    { words: wordsOf(causes ?? ''), emphasis: CAUSES_EMPHASIS },
    { words: wordsOf(effect ?? text), emphasis: 1 },
  ];
  // In "which methods of `Cart` can ...", the name is not the effect.
  const names = [...named].flatMap(([token, meanings]) =>
    causes?.includes(token) && !effect?.includes(token) ? [] : [meanings],
  );
  const isOfTables = names.length > 0 && names.flat().every(({ kind }) => kind === 'table');
  return {
    terms: termsOfParts(parts, true),
    names,
    unknownNames,
    listed: isList ? tokens.length : hints.length,
    isBackward: effect !== undefined || (isOfTables && ASKS_FOR_USERS.test(text)),
    wantsWrites: WRITES.test(text) && !/\breads?\b/i.test(text),
    wantsViews: ABOUT_VIEWS.test(text),
  };
}
