import { LONGEST_QUESTION } from '../query/lengths.js';
import { renderExplore } from '../render/explore.js';
import { explore } from '../search/explore.js';
import { required, text } from './arguments.js';
import { question } from './question.js';

export default question({
  about: 'how something works: the steps in order, each with the line that hands on',
  tool: {
    description:
      'How does X work? The flow in order, with source. After the question, name the functions that you expect: they come whole.',
    listed: ['query'],
  },
  arguments: {
    query: required(text('<question...>', 'a question in plain words, or the names of symbols', LONGEST_QUESTION)),
  },
  answer: (graph, { query, page }) => explore(graph, query, page),
  render: renderExplore,
});
