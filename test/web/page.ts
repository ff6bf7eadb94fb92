import { decode } from 'fast-png';

/** What the page, or an element of it, shows. `at` takes shares of the width and height. */
export async function look(target) {
  const { width, height, channels, data } = decode(await target.screenshot({ timeout: 100_000 }));
  const pixel = (index) => [...data.slice(index * channels, index * channels + 3)];
  return {
    at: (u, v) => pixel(Math.floor(u * width) + Math.floor(v * height) * width),
    pixels: Array.from({ length: width * height }, (_, index) => pixel(index)),
  };
}

/** The channel that clearly leads in a colour. */
export function hueOf(color) {
  const [second, first] = color.toSorted((a, b) => a - b).slice(1);
  return first > 1.5 * second + 10 ? ['red', 'green', 'blue'][color.indexOf(first)] : 'none';
}

export const PATIENCE = { timeout: 60_000, interval: 100 };
