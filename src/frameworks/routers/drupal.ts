import { ROUTE_ENTRY } from '../../facts/fragments.js';
import { baseNameOf } from '../../facts/published.js';
import { ROOT } from '../core/file-view.js';
import { each, type Framework } from '../core/framework.js';

const FORM_METHODS = ['buildForm', 'validateForm', 'submitForm'];

export const drupal: Framework = {
  families: ['php'],
  calls: {
    [ROUTE_ENTRY]({ args: [path, verbs, target, name], place }, file) {
      if (!file.path.endsWith('.routing.yml')) return;
      const [methods, handler] = [file.texts(verbs), file.codeOf(target)];
      const also = handler?.kind === 'class' ? FORM_METHODS.map((name) => file.memberOf(handler, name)) : [];
      file.route({
        rule: 'drupal',
        router: ROOT,
        methods: methods.length > 0 ? methods : ['ANY'],
        path: file.text(path),
        names: [file.text(name)],
        handler,
        also,
        place,
      });
    },
    ...each(['invokeAll', 'invokeAllWith', 'module_invoke_all'], (call, file) =>
      file.send(call, `drupal hook ${file.text(call.args[0])}`, 'hook'),
    ),
    invoke(call, file) {
      if (/moduleHandler|ModuleHandler/.test(file.origin(call.receiver)))
        file.send(call, `drupal hook ${file.text(call.args[1])}`, 'hook');
    },
    alter(call, file) {
      for (const type of file.texts(call.args[0])) file.send(call, `drupal hook ${type}_alter`, 'hook');
    },
  },
  decorators: {
    Hook(attribute, decl, file) {
      const method =
        decl.kind === 'class' ? file.memberOf(decl, file.text(attribute.arg(1, 'method')) || '__invoke') : decl;
      if (file.origin(attribute.callee).startsWith('Drupal') || file.codeOf(attribute.callee))
        file.receive(`drupal hook ${file.text(attribute.arg(0, 'hook'))}`, method);
    },
  },
  file(file) {
    const module = /^(\w+)\.(module|install|theme)$/.exec(baseNameOf(file.path))?.[1];
    for (const { decl } of module ? file.body.declared : []) {
      if (decl.kind === 'function' && decl.name.startsWith(`${module}_`))
        file.receive(`drupal hook ${decl.name.slice(`${module}_`.length)}`, decl);
    }
  },
};
