import type { Language } from '../language.js';
import { python } from '../python/index.js';

/** Jinja, and Django's own template language. */
export const jinja: Language = {
  ...python,
  name: 'jinja',
  extensions: [],
  manifests: undefined,
  claims: {
    paths: /(^|\/)(templates|jinja2)\/.*\.(html?|txt|xml)$|\.(j2|jinja2?|djhtml)$/,
    declaredIn: [
      'manage.py',
      'pyproject.toml',
      'requirements.txt',
      'requirements.in',
      'requirements/base.txt',
      'requirements/common.txt',
      'Pipfile',
      'setup.py',
      'setup.cfg',
      'app.py',
      'main.py',
      'urls.py',
      'views.py',
    ],
    declaration: /\b(django|flask|jinja2|quart|fastapi|starlette|wagtail)\b/i,
  },
  hasMarkup: true,
  frontEnd: async () => (await import('./front-end.js')).frontEnd,
  rules: async () => (await import('./rules.js')).rules,
};
