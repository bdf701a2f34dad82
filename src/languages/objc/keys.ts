/** Protocols have names of their own, apart from classes: they are the members of this package. */
export const PROTOCOLS = '@protocol';

/** Methods and properties that categories add, for receivers whose classes are not the project's. */
export const categoryMemberKey = (name: string): string => `category member ${name}`;
