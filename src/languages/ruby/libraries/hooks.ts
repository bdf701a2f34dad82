import type { LibraryHooks } from '../../language.js';

export const libraryHooks: readonly LibraryHooks[] = [
  {
    supertypes: /^(Active(Record|Job|Model|Support)|Action(Controller|Mailer|Mailbox|Cable|View))\b/,
    members:
      /^(to_|as_|default_|cache_|validate|after_|before_|around_|find_|read_|write_|table_name|primary_key|serializable_hash|deserialize|cast_value|append_info_to_payload|handle_unverified_request|verified_request|url_options|action_missing|human_attribute_name|model_name|sti_name|persisted|readonly|new_record|check_validity|perform_|process_action|init_with|encode_with|local_prefixes)/,
  },
  { supertypes: /^(Enumerable|Comparable|Singleton|Forwardable)$/, members: /^(each|to_)/ },
  { supertypes: /^\w*(Error|Exception)$/, members: /^(full|detailed)_message$/ },
];
