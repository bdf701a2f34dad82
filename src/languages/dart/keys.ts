export const packageKey = (name: string): string => `pub ${name}`;
/** Published by the library that has the file at `path` as a part. */
export const partKey = (path: string): string => `part ${path}`;
export const extensionMemberKey = (name: string): string => `extension with ${name}`;
/** A setter is known by its name and `=`, as Dart's own tools have it. */
export const setterOf = (name: string): string => `${name}=`;
