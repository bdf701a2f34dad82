import type { Place } from '../../facts/fragments.js';
import { type Decl, isClassLike, isFunction } from '../../facts/vocabulary.js';
import { ownInstance } from '../../resolve/api.js';
import type { FileView } from './file-view.js';
import { idOfDecl } from './routers.js';

/** Leads from what is asked for to what a container gives for it, and from each method to its namesake. */
export function linkProvider(file: FileView, token: Decl | undefined, provider: Decl, { line, column }: Place): void {
  const link = (source: Decl, target: Decl): void => {
    const from = file.links.addressOf(source);
    const channel = `provider ${idOfDecl(source)} ${idOfDecl(target)}`;
    if (!from) return;
    file.emit({
      kind: 'send',
      rule: 'injected-provider',
      channels: [channel],
      from,
      line,
      column,
      edge: isFunction(source) ? 'dispatches' : undefined,
    });
    file.receive(channel, target);
  };
  if (!token || token === provider) return;
  link(token, provider);
  // A provider that inherits from its token has its overrides linked already.
  if (!isClassLike(token) || !isClassLike(provider) || file.resolver.upcast(ownInstance(provider), token)) return;
  for (const method of file.resolver.project.allMembers(token).filter(({ kind }) => kind === 'method')) {
    const namesake = file.memberOf(provider, method.name);
    if (namesake) link(method, namesake);
  }
}
