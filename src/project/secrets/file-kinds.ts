/**
 * How a file writes values.
 * `environment`: every value is taken for a secret. `settings`: a value needs no quotes, and runs to the line's end.
 * `shell`: it needs none, and ends at a space. `prose`: any of these may be shown, and code too. `code`: it is quoted.
 */
export type FileKind = 'environment' | 'settings' | 'shell' | 'prose' | 'code';

/** Endings of a copy or a template, which is written like the file that it stands for. */
const COPY = /(?:[.-](?:example|sample|dist|template|tmpl|tpl|j2|jinja2?|erb|in|bak|orig|old|local|defaults?))+$/;
const ENVIRONMENT =
  /^\.env(?:$|[._-])|\.env$|^(?:env|dotenv|\.envrc|\.flaskenv|\.secrets)$|^\.dev\.vars|\.env\.[a-z]+$/;
const PROGRAM = /\.(?:[cm]?[jt]sx?|py|rb|php|go|rs|java|kts?|cs|lua|exs?|json|ya?ml|toml|md)$/;
const SETTINGS =
  /\.(?:ya?ml|toml|ini|cfg|conf|cnf|properties|xcconfig|service|s3cfg|ovpn|gitconfig)$|^(?:\.(?:npm|yarn|pypi|gem|msmtp|mutt)rc|credentials|config|kubeconfig)$/;
const SHELL =
  /\.(?:sh|bash|zsh|ksh|fish|bat|cmd|mk|dockerfile)$|^(?:(?:docker|container|make|proc|just)file(?:\.|$)|\.(?:bash|zsh|z)?_?(?:rc|profile|env)$)/;
const PROSE = /\.(?:mdx?|markdown|txt|rst|adoc|org|log|http|rest|csv|tsv|patch|diff)$|^[^.]*$/;

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1).toLowerCase();
}

export function kindOf(path: string): FileKind {
  const name = baseName(path).replace(COPY, '');
  const isProgram = PROGRAM.test(name) && !/^\.env\b.*\.ya?ml$/.test(name);
  if ((ENVIRONMENT.test(name) && !isProgram) || /(?:^|\/)\.envs\//.test(path)) return 'environment';
  if (SETTINGS.test(name)) return 'settings';
  if (SHELL.test(name) && !isProgram) return 'shell';
  return PROSE.test(name) && !/^(?:gem|rake|pod|vagrant|jenkins|fast)file$/.test(name) ? 'prose' : 'code';
}

/** In translations, `password` names a label. */
export function holdsTranslations(path: string): boolean {
  return /(?:^|\/)(?:locales?|i18n|l10n|lang|translations)\/|(?:^|\/)(?:messages[\w-]*\.properties|strings\.xml)$|\.(?:arb|po|strings)$/i.test(
    path,
  );
}
