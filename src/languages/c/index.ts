import type { Language } from '../language.js';

export const c: Language = {
  name: 'c',
  family: 'c',
  extensions: ['.c', '.h'],
  lockFiles: /(^|\/)(CMakeLists\.txt|Makefile(\.am)?|meson\.build|configure\.ac|conanfile\.txt|vcpkg\.json)$/,
  runsImports: true,
  testPaths: /(^|\/)(tests?|unittests?|selftests)\/|(^|\/)test[-_][^/]*$|[-_.](unit)?tests?\.\w+$/i,
  runnableTests: /(^|\/)test[-_][^/]*\.c\w*$|[-_.](unit)?tests?\.c\w*$|(^|\/)(tests?|unittests?)\/.*\.c\w*$/i,
  generatedPaths: /\.pb(-c)?\.\w+$|(^|\/)moc_[^/]*$/,
  calledByConvention: /^(w?main|w?WinMain|DllMain)$/,
  frontEnd: async () => (await import('./front-end.js')).frontEnd,
  noteTaker: async () => (await import('./notes.js')).noteTaker,
  rules: async () => (await import('./rules.js')).rules,
};
