import type { Decl, Draft, Unit } from '../facts/vocabulary.js';
import type { Resolver } from './api.js';
import { bindingsOfCall, calleeOf, choicesOf, constructorsOf, resultOfNamed, signatureOf } from './calls.js';
import { expectedSignature, paramTypeOf, typeOfDecl } from './declarations.js';
import { functionsNamedBy } from './dispatch.js';
import {
  argumentAs,
  asType,
  asValue,
  builtin,
  builtinDecl,
  evaluate,
  selfOf,
  typeFrom,
  valueFrom,
} from './evaluate.js';
import { infer } from './generics.js';
import {
  bindingsIn,
  boundsOf,
  hierarchyOf,
  holdersWith,
  ownerOf,
  partsOf,
  principalOf,
  supersOf,
  upcast,
} from './hierarchy.js';
import { findMember, undeclaredMember } from './members.js';
import { meaningOf, moduleMember, moduleNamed, nameIn, packageMember, preludeMember, publishedUnder } from './names.js';
import { applicableOverloads, bestOverloads, fitOf, matchArguments } from './overloads.js';
import { type Family, RecordingProject } from './project.js';
import type { Rules } from './rules.js';

import { type Memo, Tracker } from './tracker.js';
import type { Workspace } from './workspace.js';

/** What is remembered of one declaration. Most have one or two entries, for which a chain is far lighter than a map. */
interface Entry {
  key: string | number;
  held: Memo | Map<string, Memo> | undefined;
  next: Entry | undefined;
}

type LanguageTable = 'builtin' | 'published' | 'package';

function entryOf(decl: Decl, key: string | number): Entry {
  const first = (decl as Draft).cache as Entry | undefined;
  for (let entry = first; entry; entry = entry.next) if (entry.key === key) return entry;
  const made = { key, held: undefined, next: first };
  (decl as Draft).cache = made;
  return made;
}

/** The `Resolver`, with the tracker that only the resolver's own files may use. */
export class Engine implements Resolver {
  readonly tracker = new Tracker();
  readonly project: RecordingProject;
  private readonly shared = new Map<string, Memo>();
  private readonly byLanguage = new Map<string, Record<LanguageTable, Map<string, Memo>>>();
  private lastUnit: Unit | undefined = undefined;
  private lastRules: Rules | undefined = undefined;

  readonly evaluate: Resolver['evaluate'] = evaluate.bind(undefined, this);
  readonly valueFrom: Resolver['valueFrom'] = valueFrom.bind(undefined, this);
  readonly typeFrom: Resolver['typeFrom'] = typeFrom.bind(undefined, this);
  readonly asValue: Resolver['asValue'] = asValue.bind(undefined, this);
  readonly asType: Resolver['asType'] = asType.bind(undefined, this);
  readonly builtin: Resolver['builtin'] = builtin.bind(undefined, this);
  readonly builtinDecl: Resolver['builtinDecl'] = builtinDecl.bind(undefined, this);
  readonly argumentAs: Resolver['argumentAs'] = argumentAs.bind(undefined, this);
  readonly selfOf: Resolver['selfOf'] = selfOf.bind(undefined, this);
  readonly nameIn: Resolver['nameIn'] = nameIn.bind(undefined, this);
  readonly moduleNamed: Resolver['moduleNamed'] = moduleNamed.bind(undefined, this);
  readonly meaningOf: Resolver['meaningOf'] = meaningOf.bind(undefined, this);
  readonly moduleMember: Resolver['moduleMember'] = moduleMember.bind(undefined, this);
  readonly packageMember: Resolver['packageMember'] = packageMember.bind(undefined, this);
  readonly preludeMember: Resolver['preludeMember'] = preludeMember.bind(undefined, this);
  readonly publishedUnder: Resolver['publishedUnder'] = publishedUnder.bind(undefined, this);
  readonly typeOfDecl: Resolver['typeOfDecl'] = typeOfDecl.bind(undefined, this);
  readonly paramTypeOf: Resolver['paramTypeOf'] = paramTypeOf.bind(undefined, this);
  readonly expectedSignature: Resolver['expectedSignature'] = expectedSignature.bind(undefined, this);
  readonly ownerOf: Resolver['ownerOf'] = ownerOf.bind(undefined, this);
  readonly principalOf: Resolver['principalOf'] = principalOf.bind(undefined, this);
  readonly partsOf: Resolver['partsOf'] = partsOf.bind(undefined, this);
  readonly boundsOf: Resolver['boundsOf'] = boundsOf.bind(undefined, this);
  readonly supersOf: Resolver['supersOf'] = supersOf.bind(undefined, this);
  readonly hierarchyOf: Resolver['hierarchyOf'] = hierarchyOf.bind(undefined, this);
  readonly holdersWith: Resolver['holdersWith'] = holdersWith.bind(undefined, this);
  readonly bindingsIn: Resolver['bindingsIn'] = bindingsIn.bind(undefined, this);
  readonly upcast: Resolver['upcast'] = upcast.bind(undefined, this);
  readonly findMember: Resolver['findMember'] = findMember.bind(undefined, this);
  readonly undeclaredMember: Resolver['undeclaredMember'] = undeclaredMember.bind(undefined, this);
  readonly functionsNamedBy: Resolver['functionsNamedBy'] = functionsNamedBy.bind(undefined, this);
  readonly infer: Resolver['infer'] = infer.bind(undefined, this);
  readonly calleeOf: Resolver['calleeOf'] = calleeOf.bind(undefined, this);
  readonly choicesOf: Resolver['choicesOf'] = choicesOf.bind(undefined, this);
  readonly bindingsOfCall: Resolver['bindingsOfCall'] = bindingsOfCall.bind(undefined, this);
  readonly constructorsOf: Resolver['constructorsOf'] = constructorsOf.bind(undefined, this);
  readonly signatureOf: Resolver['signatureOf'] = signatureOf.bind(undefined, this);
  readonly resultOfNamed: Resolver['resultOfNamed'] = resultOfNamed.bind(undefined, this);
  readonly fitOf: Resolver['fitOf'] = fitOf.bind(undefined, this);
  readonly matchArguments: Resolver['matchArguments'] = matchArguments.bind(undefined, this);
  readonly applicableOverloads: Resolver['applicableOverloads'] = applicableOverloads.bind(undefined, this);
  readonly bestOverloads: Resolver['bestOverloads'] = bestOverloads.bind(undefined, this);

  constructor(
    workspace: Workspace,
    families: ReadonlyMap<string, Family>,
    private readonly rulesByLanguage: ReadonlyMap<string, Rules>,
  ) {
    this.project = new RecordingProject(workspace, this.tracker, families);
  }

  rules({ unit }: { unit: Unit }): Rules {
    if (unit !== this.lastUnit) {
      this.lastUnit = unit;
      this.lastRules = this.rulesByLanguage.get(unit.language);
    }
    return this.lastRules as Rules;
  }

  remember<T>(decl: Decl | undefined, key: string, onCycle: T, compute: () => T): T {
    const { tracker } = this;
    if (!decl) return tracker.remember(this.shared, key, onCycle, compute);
    const entry = entryOf(decl, key);
    const cached = entry.held;
    if (tracker.reuse(cached)) return cached.depth >= 0 ? onCycle : (cached.value as T);
    const memo = tracker.start(true);
    entry.held = memo;
    this.project.touch(decl);
    return tracker.finish(memo, compute());
  }

  rememberIn<T>(decl: Decl, table: number | string, name: string, onCycle: T, compute: () => T): T {
    const { tracker } = this;
    const entry = entryOf(decl, table);
    entry.held ??= new Map();
    const memos = entry.held as Map<string, Memo>;
    const cached = memos.get(name);
    if (tracker.reuse(cached)) return cached.depth >= 0 ? onCycle : (cached.value as T);
    const memo = tracker.start(true);
    memos.set(name, memo);
    this.project.touch(decl);
    return tracker.finish(memo, compute());
  }

  /** What holds for every file of `from`'s language. Spares joining a key, which would be hashed at each use. */
  rememberFor<T>(from: Unit, table: LanguageTable, name: string, onCycle: T, compute: () => T): T {
    let tables = this.byLanguage.get(from.language);
    if (!tables) {
      tables = { builtin: new Map(), published: new Map(), package: new Map() };
      this.byLanguage.set(from.language, tables);
    }
    return this.tracker.remember(tables[table], name, onCycle, compute);
  }

  markInferred(rule: string): void {
    this.tracker.markInferred(rule);
  }

  speculate<T>(work: () => T): T {
    return this.tracker.speculate(work);
  }

  attempt(work: () => void): void {
    this.tracker.site(work);
  }

  invalidate(paths: Iterable<string>): void {
    this.project.invalidate(paths);
    this.shared.clear();
    this.byLanguage.clear();
  }

  relieveMemory(): void {
    if (this.project.relieveMemory()) this.invalidate([]);
  }
}
