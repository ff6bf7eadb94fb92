/** The first bytes of an .isolith file. The high bit shows up a transfer that took it for text. */
export const SIGNATURE = '\x89ISOLITH';
