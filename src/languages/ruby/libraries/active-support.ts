// What `extend ActiveSupport::Concern` adds to a module.
import { lastName } from '../../../facts/expressions.js';
import type { Decl } from '../../../facts/vocabulary.js';

/** Whether the directive `word` opens a block of the module's class methods. */
export const opensClassMethods = (word: string, module: Decl): boolean =>
  word === 'class_methods' && module.opens.some(({ target }) => lastName(target) === 'Concern');
