// Reading the text of flags. Whether a value is in range is for the library to say.
import { InvalidArgumentError } from 'commander';

const SECONDS_IN = { ms: 0.001, s: 1, m: 60, min: 60, h: 3600, d: 86_400 } as const;

function expected(what: string): never {
  throw new InvalidArgumentError(`Expected ${what}.`);
}

export function parseNumber(text: string): number {
  return text.trim() && Number.isFinite(Number(text)) ? Number(text) : expected('a number');
}

export function parseCount(text: string): number {
  return /^\s*0*[1-9]\d*\s*$/.test(text) ? Number(text) : expected('a whole number above 0');
}

/** A parser of as many numbers as `example` has. */
export const numbersLike =
  (example: string) =>
  (text: string): number[] => {
    const words = text.trim().split(/\s*,\s*|\s+/);
    return words.length === example.split(',').length ? words.map(parseNumber) : expected(`numbers such as ${example}`);
  };

export function parseSize(text: string): { width: number; height: number } {
  const [, width, height = width] =
    /^\s*(\d+)(?:\s*[x×]\s*(\d+))?\s*$/i.exec(text) ?? expected('a size such as 1920x1080');
  return { width: Number(width), height: Number(height) };
}

export function parseSeconds(text: string): number {
  const [, amount, unit = 's'] =
    /^\s*(\d*\.?\d+)\s*(ms|s|min|m|h|d)?\s*$/.exec(text) ?? expected('a time such as 30, 90s, 5m or 2h');
  return Number(amount) * SECONDS_IN[unit as keyof typeof SECONDS_IN];
}

export function parseHour(text: string): number {
  const [, hours, minutes] = /^\s*(\d\d?):([0-5]\d)\s*$/.exec(text) ?? [];
  return hours ? Number(hours) + Number(minutes) / 60 : parseNumber(text);
}

export function parseFrames(text: string): number | [number, number] {
  const [, first, last] =
    /^\s*(\d+)(?:(?:-|\.\.|:)(\d+))?\s*$/.exec(text) ?? expected('a count such as 48, or a range such as 10-19');
  return last ? [Number(first), Number(last)] : Number(first);
}

/** A shell takes `#` for a comment, so it may be left out. */
export const parseColor = (text: string): string => text.replace(/^([\da-f]{3}){1,2}$/i, '#$&');
