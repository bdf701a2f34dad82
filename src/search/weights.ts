// What each signal adds to a candidate's log-odds. `node bench/fit.mjs` gives these tables; docs/benchmarks.md has the method.

/** That a function is a step of a flow. */
export const STEP = {
  /** BM25 of its best passage, and of its file and path, against the best of all. */
  text: 2.85,
  file: 2.7,
  /** The share of the question that its name holds. */
  name: 1.67,
  size: 0.28,
  abstract: -2.41,
  notFunction: -1.42,
  /** It is a template, and the question is not about what is shown. */
  template: -2.24,
  local: -0.74,
  auxiliary: -2.28,
  /** Visits by walks from the likely steps: along calls, against them, and over all links both ways. */
  down: 0.29,
  up: 0.38,
  around: 0.35,
  /** Its likeliest callee, and the belief in the rest of its file. These take back what the walks count twice. */
  callee: -1.05,
  fileMates: -0.14,
  /** It shares with likely steps a field that is named like the question's words. */
  field: 0.75,
  /** The question names it; visits by a walk from the nearest name, and from the second nearest. */
  named: 1.82,
  near: 0.17,
  nearBoth: 0.26,
  /** Added to `up` and `down` when the question asks for causes. */
  backwardUp: 0.24,
  backwardDown: -0.38,
};

/** That a line is the one by which its function hands on. */
export const LINE = {
  /** The belief in what it calls, and how few others call that. */
  callee: 1,
  /** The same belief without the logarithm, which takes some back from the likeliest. */
  likelyCallee: -2.37,
  rareCallee: 1.41,
  /** It uses a field that is named like the question's words. */
  field: 3.26,
  write: 0.85,
  words: 3.04,
  /** It looks like a call, resolved or not; like a condition; it continues a statement. */
  call: 1.33,
  condition: -1.41,
  continued: -0.77,
  /** From 0 at the function's top to 1 at its end. */
  position: 0.77,
  declaration: -2.62,
};

/** That a passage is where a task belongs. */
export const PLACE = {
  /** BM25 for all words, for the title's, and of its file and path, each against the best. */
  text: 1.51,
  title: 2.3,
  file: 5.74,
  /** The share of the task's words that it holds. */
  coverage: 4.67,
  /** The title names its folder. */
  folder: 0.99,
  fileSize: -0.34,
  /** The best match among its users. */
  caller: 1.26,
  /** The task names it, its class, a function that calls it, or its file. */
  named: 2.14,
  ownerNamed: 3.47,
  calledByNamed: 2.42,
  fileNamed: 1.97,
  /** A stack frame lies in it; most for the innermost. */
  frame: 2.03,
  /** The task repeats runs of its words, as of a message. */
  quoted: 0.54,
  callable: 1.13,
  /** It is a long comment above a declaration. */
  manual: -3.38,
  test: -5.33,
  auxiliary: -2.21,
};
