/** Files supply names and text. Control characters in them must not drive the terminal. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, '\ufffd');

/** Prints a line of a result. */
export const print = (line: string): void => void process.stdout.write(`${printable(line)}\n`);

/** Prints a line that is for the user's eyes, not part of the result. */
export const tell = (line: string): void => void process.stderr.write(`${printable(line)}\n`);

export const warn = (message: string): void => tell(`warning: ${message}`);

/** Prints rows of a label and a value, with the values lined up. */
export function printTable(rows: readonly (readonly [string, string])[]): void {
  const width = Math.max(...rows.map(([label]) => label.length)) + 2;
  for (const [label, value] of rows) print(label.padEnd(width) + value);
}

/** A figure, a list of them or a word, as people read it. */
export function figureText(value: unknown): string {
  if (Array.isArray(value)) return value.map(figureText).join(' × ');
  if (typeof value !== 'number') return String(value);
  // toLocaleString takes 15 ms to start.
  return Number.isInteger(value)
    ? String(value).replace(/\B(?=(\d{3})+$)/g, ',')
    : String(Number(value.toPrecision(6)));
}
