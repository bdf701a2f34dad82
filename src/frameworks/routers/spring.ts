import { lastName } from '../../facts/expressions.js';
import { type Decl, type Expr, isClassLike } from '../../facts/vocabulary.js';
import type { Call } from '../core/call.js';
import { type FileView, ROOT } from '../core/file-view.js';
import { capitalised, each, type Framework } from '../core/framework.js';
import { linkProvider } from '../core/injection.js';

const MAPPINGS = [...['get', 'post', 'put', 'patch', 'delete'].map(capitalised), 'Request'].map(
  (word) => `${word}Mapping`,
);
const COMPONENTS = ['Component', 'Service', 'Repository'];

function pathsOf(file: FileView, mapping: Call | undefined): string[] {
  const written = mapping?.option('value', 'path');
  const paths = (written ? [written] : (mapping?.args ?? [])).flatMap((path) => file.texts(path));
  // A placeholder is taken at its default.
  return paths.length > 0
    ? paths.map((path) => path.replace(/\$\{[^:}]*:([^}]*)\}/g, '$1').replace(/\$\{[^}]*\}/g, '{?}'))
    : [''];
}

const methodsOf = (file: FileView, mapping: Call | undefined): string[] =>
  file.items(mapping?.option('method')).map((method: Expr) => lastName(method));

/** Mappings are inherited, from interfaces too; the handler is the nearest method with a body. */
function readController(decorator: Call, controller: Decl, file: FileView): void {
  if (!isClassLike(controller)) return;
  const types = file.resolver.hierarchyOf(controller).layers.flatMap(({ holders }) => holders);
  const [outer] = types.flatMap((type) => file.decoratorsOf(type, 'RequestMapping'));
  const methods = types.flatMap((type) =>
    file.resolver.project.allMembers(type).filter(({ kind }) => kind === 'method'),
  );
  const done = new Set<Decl>();
  for (const method of methods) {
    const isOverride = (other: Decl): boolean =>
      other === method ||
      (other.parent !== method.parent && other.name === method.name && other.params.length === method.params.length);
    const handler = methods.find(isOverride) ?? method;
    const mappings = done.has(handler) ? [] : file.decoratorsOf(method, ...MAPPINGS);
    for (const mapping of mappings) {
      done.add(handler);
      const verbs =
        mapping.name === 'RequestMapping'
          ? [...methodsOf(file, mapping), ...methodsOf(file, outer)]
          : [mapping.name.replace('Mapping', '')];
      const place = handler.unit === file.unit ? file.placeOf(handler) : decorator.place;
      for (const prefix of pathsOf(file, outer)) {
        for (const path of pathsOf(file, mapping)) {
          const whole = [prefix.replace(/\/$/, ''), path.replace(/^\//, '')].filter(Boolean).join('/');
          file.route({
            rule: 'spring',
            router: ROOT,
            methods: verbs.length > 0 ? verbs : ['ANY'],
            path: whole,
            handler,
            place,
          });
        }
      }
    }
  }
}

export const spring: Framework = {
  families: ['jvm'],
  decorators: {
    ...each(['RestController', 'Controller'], readController),
    ...each(COMPONENTS, (decorator, decl, file) => {
      const layers = isClassLike(decl) && file.links.outside.has('org') ? file.resolver.hierarchyOf(decl).layers : [];
      for (const { type } of layers)
        if (type.decl.kind === 'interface') linkProvider(file, type.decl, decl, decorator.place);
    }),
    Bean(decorator, decl, file) {
      const type = decl.type && file.resolver.typeFrom(decl.type);
      if (type?.tag === 'instance') linkProvider(file, type.decl, decl, decorator.place);
    },
  },
};
