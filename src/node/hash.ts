import { createHash } from 'node:crypto';

/** The first 128 bits of SHA-256, in hexadecimal. */
export const hashOf = (contents: string | Uint8Array): string =>
  createHash('sha256').update(contents).digest('hex').slice(0, 32);
