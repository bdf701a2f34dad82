// This folder holds what Java, Kotlin, Scala and C# share: nominal classes in packages, with overloads.
import { DeclFlag } from '../../facts/vocabulary.js';

/** A class that nothing can extend. */
export const FINAL = DeclFlag.Own;
/** A member that only its own type can use. */
export const TYPE_PRIVATE = DeclFlag.Own << 1;
/** A member that says that it overrides another. */
export const OVERRIDE = DeclFlag.Own << 2;
/** A method that Java knows in another form, which is a member under its `javaName`. */
export const RENAMED = DeclFlag.Own << 3;
/** A lambda that names no parameters, and takes whichever are expected. */
export const ANY_ARITY = DeclFlag.Own << 4;
/** A lambda that surely gives a value, and one that surely gives none. */
export const GIVES_VALUE = DeclFlag.Own << 5;
export const GIVES_NOTHING = DeclFlag.Own << 6;
/** The first of the bits that are left to each language. */
export const OWN_FLAG = DeclFlag.Own << 7;

/** The text of a `self` expression that stands for another constructor of the same class. */
export const OWN_CONSTRUCTOR = 'constructor';
/** The alias, in a class, of the object that holds what would be its static members. */
export const COMPANION = '(companion)';
export const javaName = (name: string): string => `java ${name}`;
/** Where the prelude keeps the JVM's primitive types and its arrays, which have no names as classes. */
export const JVM_PRIMITIVES = 'java.primitive';
