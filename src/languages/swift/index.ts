import type { Language } from '../language.js';

export const swift: Language = {
  name: 'swift',
  family: 'swift',
  extensions: ['.swift'],
  manifests: /(^|\/)Package(@swift-[\d.]+)?\.swift$/,
  lockFiles: /(^|\/)Package\.resolved$/,
  testPaths: /(^|\/)[^/]*Tests\/|Tests?\.swift$/,
  generatedPaths: /\.(pb|grpc|generated)\.swift$/,
  inertDecorators:
    /^(available|discardableResult|inlinable|inline|usableFromInline|MainActor|Sendable|frozen|ViewBuilder)$/,
  calledByConvention: /^(main|deinit|callAsFunction)$/,
  marksOverrides: /\boverride\b/,
  frontEnd: async () => (await import('./front-end.js')).frontEnd,
  rules: async () => (await import('./rules.js')).rules,
};
