import { readFileSync } from 'node:fs';
import { decode } from 'fast-png';

/** The values of a PNG or a PFM file. */
export function valuesOf(path) {
  const bytes = readFileSync(path);
  if (path.endsWith('.png')) return decode(bytes).data;
  return new Float32Array(new Uint8Array(bytes.subarray(bytes.indexOf('-1.0\n') + 5)).buffer);
}

/** The largest difference between two picture files, or Infinity if they cannot be compared. */
export function difference(pathA, pathB) {
  const [a, b] = [pathA, pathB].map(valuesOf);
  if (a.length !== b.length || a.length === 0) return Infinity;
  return a.reduce((most, value, index) => Math.max(most, value === b[index] ? 0 : Math.abs(value - b[index])), 0);
}
