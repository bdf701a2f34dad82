// The Linux kernel's annotations, which stand where the grammar expects a type or a name.

/** Its headers, or the licence tag that opens each of its files, some of which include only their neighbours. */
const KERNEL_FILE = /^[ \t]*#[ \t]*include[ \t]*<(linux|asm|uapi)\//m;
const KERNEL_TAG = /^\/[/*] SPDX-License-Identifier:.*GPL-2/;
const ANNOTATION = /\b(__(user|iomem|rcu|force|percpu|kernel)|asmlinkage|notrace|noinstr|nokprobe_inline)\b/g;

/** `code` with the annotations blanked, if `source`, which still has its directives, is the kernel's or a module's. */
export function withoutKernelAnnotations(code: string, source: string): string {
  const isKernel = KERNEL_TAG.test(source) || KERNEL_FILE.test(source);
  return isKernel ? code.replace(ANNOTATION, (word) => ' '.repeat(word.length)) : code;
}
