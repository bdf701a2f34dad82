import { c } from '../c/index.js';
import type { Language } from '../language.js';

/** C's front end and rules read both languages, since headers are shared between them. */
export const cpp: Language = {
  ...c,
  name: 'cpp',
  extensions: ['.cc', '.cpp', '.cxx', '.c++', '.hh', '.hpp', '.hxx', '.h++', '.ipp', '.inl', '.tpp'],
  calledByConvention: /^(w?main|w?WinMain|DllMain|~\w+|operator\W.*)$/,
};
