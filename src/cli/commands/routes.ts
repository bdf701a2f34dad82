import type { Command } from 'commander';
import { routesQuestion } from '../../render/routes.js';
import { limitOption } from '../options.js';
import { ask, asking, type QuestionFlags } from '../question.js';

export function define(command: Command): void {
  command
    .description('the routes, with their handlers')
    .option('--filter <text>', "a part of a route's name or file, or a concrete URL")
    .addOption(limitOption());
  asking(command).action((flags: QuestionFlags & { filter?: string }) => ask(flags, routesQuestion(flags.filter)));
}
