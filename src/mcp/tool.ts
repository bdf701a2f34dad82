import * as z from 'zod';
import type { Question } from '../render/respond.js';
import { FEWEST_TOKENS, INCLUDES, MOST_TOKENS, type ViewOptions, type Voice } from '../render/view.js';

export interface Tool {
  name: string;
  description: string;
  input: z.ZodObject;
  /** The question for arguments that `input` has accepted. Absent from the tool that builds the index. */
  question?(input: never, root: string): Question<object> | Promise<Question<object>>;
}

export interface Toolset {
  name: string;
  instructions: string;
  tools: Tool[];
  /** The argument that names a project's folder. */
  projectArgument: string;
  /** What to do where there is no index. */
  indexRemedy: string;
  /** Defaults for every answer. */
  view: ViewOptions;
}

/** A tool that refuses unknown fields, and whose question sees typed arguments. */
export function tool<Shape extends z.ZodRawShape>(
  name: string,
  description: string,
  shape: Shape,
  question?: (input: z.infer<z.ZodObject<Shape>>, root: string) => Question<object> | Promise<Question<object>>,
): Tool {
  return { name, description, input: z.strictObject(shape), question };
}

export const text = (longest: number): z.ZodString => z.string().min(1).max(longest);
export const whole = (least: number, most: number): z.ZodOptional<z.ZodInt> => z.int().min(least).max(most).optional();

export const SELECTOR = text(1000);
export const FOLDER = text(4096).optional();
export const LIMIT = whole(1, 1000);

export const PAGING = {
  maxTokens: whole(FEWEST_TOKENS, MOST_TOKENS),
  page: whole(1, 9999),
  include: z.array(z.enum(INCLUDES)).optional(),
};

/** Arguments as an agent writes them: `page: 2`, `include: ["tests"]`. */
export const optionInWords: Voice['option'] = (name, value) =>
  `${name}: ${JSON.stringify(name === 'include' ? [value] : value)}`;
