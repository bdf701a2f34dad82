import { c } from '../c/index.js';
import type { Language } from '../language.js';

export const objc: Language = {
  ...c,
  name: 'objc',
  extensions: ['.m', '.mm'],
  lockFiles: /(^|\/)(Podfile(\.lock)?|Cartfile(\.resolved)?|[^/]+\.podspec)$/,
  runsImports: true,
  testPaths: /(^|\/)\w*Tests?\/|(Tests?|Spec)\.\w+$/,
  runnableTests: /(Tests?|Spec)\.mm?$/,
  calledByConvention: /^(main|load|initialize|dealloc)$/,
  frontEnd: async () => (await import('./front-end.js')).frontEnd,
  rules: async () => (await import('./rules.js')).rules,
};

const OBJC_IN_HEADER =
  /^[ \t]*(@(interface|protocol|class|import)\s|#import\s|#include\s*<(Foundation|UIKit|AppKit|Cocoa)\/|typedef\s+NS_(ENUM|OPTIONS))/m;

/** `language`, with those of its `.h` files that are written in Objective-C handed on. */
export const withObjcHeaders = (language: Language): Language => ({
  ...language,
  frontEnd: async () => ({
    async lower(facts, surroundings) {
      const isObjc = /\.h$/i.test(facts.path) && OBJC_IN_HEADER.test(facts.source.text);
      return (await (isObjc ? objc : language).frontEnd()).lower(facts, surroundings);
    },
  }),
});
