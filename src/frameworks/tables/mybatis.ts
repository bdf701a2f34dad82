import { MAPPER_LANGUAGE } from '../../facts/tables.js';
import { isClassLike, Space } from '../../facts/vocabulary.js';
import { each, type Framework } from '../core/framework.js';

const RULE = 'mybatis-statement';
const SESSION_CALLS = ['selectOne', 'selectList', 'selectMap', 'selectCursor', 'insert', 'update', 'delete'];

export const mybatis: Framework = {
  families: ['jvm'],
  decorators: {
    Statement(statement, decl, file) {
      if (file.unit.language !== MAPPER_LANGUAGE) return;
      const namespace = file.text(statement.args[0]);
      const channel = `mybatis ${namespace}.${decl.name}`;
      file.receive(channel, decl);
      const dot = namespace.lastIndexOf('.');
      const [home, name] = [namespace.slice(0, Math.max(0, dot)), namespace.slice(dot + 1)];
      const found = file.resolver.packageMember(home, name, Space.Type, file.unit);
      const mapper = found?.tag === 'named' ? found.decls.find(isClassLike) : undefined;
      const own = mapper ? file.resolver.project.members(mapper, decl.name) : [];
      const { line, column } = statement.place;
      for (const from of file.addressesOf(own.length > 0 ? own : [mapper && file.memberOf(mapper, decl.name)]))
        file.emit({ kind: 'send', rule: RULE, channels: [channel], from, edge: 'dispatches', line, column });
    },
  },
  calls: each(SESSION_CALLS, (call, file) => {
    if (file.imports(/^org\.(apache\.ibatis|mybatis)\./) && /SqlSession/.test(file.origin(call.receiver)))
      file.send(call, `mybatis ${file.text(call.args[0])}`, RULE);
  }),
};
