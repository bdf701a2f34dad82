// A file of SQL declares and uses tables. It names nothing of the code, so all its words are mentions.
import type { FrontEnd } from '../../extract/front-end.js';
import { noteSql } from '../../extract/sql.js';

export const frontEnd: FrontEnd = {
  async lower(facts) {
    const { text } = facts.source;
    facts.source.comments = [{ start: 0, end: text.length }];
    noteSql(facts, text);
  },
};
