import type { Language } from '../language.js';

export const scala: Language = {
  name: 'scala',
  family: 'jvm',
  extensions: ['.scala', '.sc'],
  lockFiles: /\.sbt$|(^|\/)build\.mill$/,
  testPaths: /(^|\/)src\/(test\w*|it)\/|(^|\/)test\/src\/|^tests?\/|[a-z0-9](Tests?|Spec|Suite)\.scala$|\.test\.scala$/,
  runnableTests: /(Tests?|Spec|Suite|\.test)\.scala$/,
  generatedPaths: /(^|\/)src_managed\//,
  inertDecorators: /^(deprecated|inline|tailrec|throws|volatile|varargs|nowarn)$/,
  calledByConvention: /^(main|toString|equals|hashCode|apply|unapply(Seq)?|update|withFilter|flatMap|foreach)$/,
  frontEnd: async () => (await import('./front-end.js')).frontEnd,
  rules: async () => (await import('./rules.js')).rules,
};
