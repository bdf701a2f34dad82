import type { LibraryHooks } from '../../language.js';

export const libraryHooks: readonly LibraryHooks[] = [
  {
    supertypes: /^(django|rest_framework)\b/,
    members:
      /^_?(get|set|has|is|allow|perform|validate|clean|filter|form|formfield|formatted|to|from|save|delete|create|update|partial|run|add|check|process|handle|render|response|build|authenticate|paginate|finalize|initial|initialize|lookup|as|db|pre|post|natural|contribute|select|resolve|item|test|with|user|permission|use|value|label|prepare|log|refresh|full|database|state|\w+_view$)(_|$)/,
    globals: /^(urlpatterns|app_name|application|handler\d+|default_app_config|register)$/,
  },
  { supertypes: /^(builtins\.)?(object|\w*(Exception|Error))$|^(abc|typing)\./, members: /^$/ },
  { supertypes: /^enum\./, members: /^_\w+_$/ },
];
