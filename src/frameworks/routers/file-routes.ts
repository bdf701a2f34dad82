// Frameworks whose routes are the paths of files: Next.js, Nuxt and SvelteKit.
import { folderOf } from '../../facts/published.js';
import type { Decl } from '../../facts/vocabulary.js';
import { type FileView, ROOT } from '../core/file-view.js';
import { type Framework, VERBS } from '../core/framework.js';

const METHODS = VERBS.map((verb) => verb.toUpperCase());
const MAY_BE_ROUTE = /(^|\/)(app|pages|routes|server)\//;

/** Groups in brackets and slots add no segment. */
function urlOf(folder: string): string {
  return `/${folder
    .split('/')
    .filter((part) => part && !/^(\(.*\)|@.*)$/.test(part))
    .join('/')}`;
}

function declare(
  file: FileView,
  rule: string,
  method: string,
  path: string,
  handler: Decl | undefined,
  also: readonly (Decl | undefined)[] = [],
): void {
  const place = handler?.unit === file.unit ? file.placeOf(handler) : { line: 1, column: 0 };
  if (handler) file.route({ rule, router: ROOT, methods: [method], path: urlOf(path), handler, also, place });
}

function next(file: FileView, relative: string): void {
  const [, folder, kind] = /^(?:src\/)?app\/(?:(.*)\/)?(page|route)\.\w+$/.exec(relative) ?? [];
  if (kind && !/(^|\/)(_|\(\.+\))/.test(folder ?? '')) {
    if (kind === 'page') declare(file, 'nextjs', 'PAGE', folder ?? '', file.exported('default'));
    else for (const method of METHODS) declare(file, 'nextjs', method, folder ?? '', file.exported(method));
  }
  const page = /^(?:src\/)?pages\/(?!_)(.*?)(?:(?:^|\/|(?<=\/))index)?\.[jt]sx?$/.exec(relative)?.[1];
  const loaders = ['getServerSideProps', 'getStaticProps'];
  if (page !== undefined)
    declare(
      file,
      'nextjs',
      /^api(\/|$)/.test(page) ? 'ANY' : 'PAGE',
      page,
      file.exported('default'),
      loaders.map((name) => file.exported(name)),
    );
}

function nuxt(file: FileView, relative: string): void {
  const page = /^(?:app\/|src\/)?pages\/(.*)\.vue$/.exec(relative)?.[1];
  if (page !== undefined) declare(file, 'nuxt', 'PAGE', page.replace(/(^|\/)index$/, ''), file.exported('default'));
  const [, area, path = '', method = 'any'] =
    /^server\/(api|routes)\/(.*?)(?:\.(get|post|put|patch|delete|head|options))?\.[jt]s$/.exec(relative) ?? [];
  if (area)
    declare(
      file,
      'nuxt',
      method,
      `${area === 'api' ? 'api/' : ''}${path}`.replace(/(^|\/)index$/, ''),
      file.exported('default'),
    );
}

function sveltekit(file: FileView, relative: string): void {
  const [, folder = '', kind] =
    /^src\/routes\/(?:(.*)\/)?\+(page(?:@.*)?\.svelte|server\.[jt]s|page\.server\.[jt]s)$/.exec(relative) ?? [];
  if (kind?.endsWith('.svelte')) {
    const loads = ['+page', '+page.server'].flatMap((name) =>
      ['ts', 'js'].map((end) => file.exported('load', folderOf(file.path), `${name}.${end}`)),
    );
    declare(file, 'sveltekit', 'PAGE', folder, file.exported('default'), loads);
  } else if (kind?.startsWith('server')) {
    for (const method of METHODS) declare(file, 'sveltekit', method, folder, file.exported(method));
    declare(file, 'sveltekit', 'ANY', folder, file.exported('fallback'));
  } else if (kind) {
    const actions = file.exported('actions');
    const object = actions?.value && file.follow(actions.value).decl;
    declare(file, 'sveltekit', 'POST', folder, actions, object && file.resolver.project.allMembers(object));
  }
}

export const fileRoutes: Framework = {
  families: ['javascript'],
  file(file) {
    const home = MAY_BE_ROUTE.test(file.path) ? file.homeWith('package.json') : undefined;
    if (home === undefined) return;
    const relative = file.path.slice(home ? home.length + 1 : 0);
    const uses =
      file.resolver.project.manifest<{ dependencies?: string[] }>(`${home && `${home}/`}package.json`)?.dependencies ??
      [];
    const has = (config: string): boolean =>
      ['js', 'ts', 'mjs'].some((end) => file.resolver.project.hasFile(`${home && `${home}/`}${config}.config.${end}`));
    if (uses.includes('next') || has('next')) next(file, relative);
    if (uses.includes('nuxt') || has('nuxt')) nuxt(file, relative);
    if (uses.includes('@sveltejs/kit') || has('svelte')) sveltekit(file, relative);
  },
};
