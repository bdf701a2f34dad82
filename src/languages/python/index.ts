import type { Language } from '../language.js';
import { libraryHooks } from './libraries/hooks.js';

export const python: Language = {
  name: 'python',
  family: 'python',
  extensions: ['.py', '.pyi', '.pyw'],
  manifests: /(^|\/)(pyproject\.toml|\.?pytest\.(ini|toml)|tox\.ini|setup\.cfg)$/,
  lockFiles: /(^|\/)(requirements[^/]*\.txt|poetry\.lock|uv\.lock|Pipfile(\.lock)?|setup\.py)$/,
  configuration: /(^|\/)(manage|noxfile|apps|settings(\/\w+)?)\.py$|(^|\/)migrations\/\w+\.py$/,
  runsImports: true,
  testPaths: /(^|\/)(tests(_\w+)?|\w+_tests)\/|^test\/|(^|\/)(test_[^/]*|[^/]*_test|tests|conftest)\.py$/,
  runnableTests: /(^|\/)(test_[^/]*|[^/]*_test|tests)\.py$/,
  generatedPaths: /\.pyi$|_pb2(_grpc)?\.py$/,
  inertDecorators:
    /^(staticmethod|classmethod|property|[sg]etter|deleter|cached_property|abstract\w+|overload|override|final|dataclass|wraps|cache|lru_cache|(async)?contextmanager|deprecated|total_ordering|atomic|\w+_required)$/,
  calledByConvention: /^__\w+__$/,
  publishesByEntry: true,
  libraryHooks,
  frontEnd: async () => (await import('./front-end.js')).frontEnd,
  rules: async () => (await import('./rules.js')).rules,
};
