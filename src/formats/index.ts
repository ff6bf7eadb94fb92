import type { Format } from './format.ts';

/** Every format. Where several recognise a file and none has its extension, the first reads it. */
export const FORMATS: readonly Format[] = [
  // One a line.
];
