/** The largest input that Isolith takes. docs/limits.md lists each one. */
export const LIMITS = {
  /** Primitives in a scene, counting every instance and repetition. */
  shapes: 2_000_000,
  /** Groups inside groups. */
  nesting: 32,
} as const;
