import { LONGEST_QUESTION } from '../query/lengths.js';
import { renderContext } from '../render/context.js';
import { context } from '../search/context.js';
import { choice, flag, integer, required, text } from './arguments.js';
import { question } from './question.js';

export default question({
  about: 'the code to read for a task in plain words',
  tool: {
    description: 'The code to read for a task or bug described in plain words. Start here.',
    listed: ['task', 'maxNodes', 'includeCode'],
  },
  arguments: {
    task: required(text('<task...>', 'what you want to change or fix', LONGEST_QUESTION)),
    maxNodes: integer('-n, --max-nodes <n>', 'the most places to give', 1, 100),
    includeCode: flag('--no-code', 'give the places without their source'),
    format: choice('-f, --format <format>', '(default: markdown)', ['markdown', 'json']),
  },
  answer: (graph, { task, maxNodes, includeCode, page }) => context(graph, task, { maxNodes, includeCode, page }),
  render: renderContext,
});
