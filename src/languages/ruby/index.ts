import type { Language } from '../language.js';
import { libraryHooks } from './libraries/hooks.js';

export const ruby: Language = {
  name: 'ruby',
  family: 'ruby',
  extensions: ['.rb', '.rake'],
  lockFiles: /(^|\/)(Gemfile(\.lock)?|[^/]+\.gemspec)$/,
  configuration:
    /(^|\/)(Rakefile|\.rspec|db\/schema\.rb|config\/(application|boot|environment|environments\/test|initializers\/.*)\.rb)$/,
  runsImports: true,
  testPaths: /(^|\/)(test|spec)\/|_(test|spec)\.rb$/,
  runnableTests: /_(test|spec)\.rb$|(^|\/)test_(?!helper)[^/]*\.rb$/,
  generatedPaths: /(^|\/)db\/schema\.rb$|_pb\.rb$/,
  calledByConvention:
    /^(initialize_\w+|method_missing|respond_to_missing\?|const_missing|inherited|included|extended|prepended|to_(s|str|a|ary|h|hash|proc|json|param)|as_json|inspect|hash|eql\?|each|coerce|[^\p{L}_]+)$/u,
  libraryHooks,
  frontEnd: async () => (await import('./front-end.js')).frontEnd,
  rules: async () => (await import('./rules.js')).rules,
};
