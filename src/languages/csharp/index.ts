import type { Language } from '../language.js';

export const csharp: Language = {
  name: 'csharp',
  family: 'dotnet',
  extensions: ['.cs', '.csx'],
  manifests: /\.csproj$|(^|\/)Directory\.Build\.props$/,
  lockFiles: /(^|\/)(packages\.lock\.json|packages\.config|Directory\.Packages\.props|global\.json)$/,
  testPaths: /(^|\/)([Tt]ests?|[^/]+[.a-z](Tests?|Specs))\/|[a-z0-9]Tests?\.cs$/,
  runnableTests: /(Tests?|Tester|Fixture|Specs?|Facts)\.cs$/,
  generatedPaths: /\.(g|g\.i|[Dd]esigner|[Gg]enerated)\.cs$/,
  inertDecorators: /^(Obsolete|Pure|MethodImpl|Debugger\w+|SuppressMessage|EditorBrowsable|Conditional)$/,
  calledByConvention: /^(Main|ToString|Equals|GetHashCode|Dispose(Async)?|GetEnumerator|GetAwaiter|Deconstruct)$/,
  frontEnd: async () => (await import('./front-end.js')).frontEnd,
  rules: async () => (await import('./rules.js')).rules,
};
