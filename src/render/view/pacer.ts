import { clamp } from '../../math/vector.ts';

/** Pixels in the first frame, before any has been timed. */
const FIRST_PIXELS = { accelerated: 2 ** 21, other: 2 ** 15 };
const FEWEST_PIXELS = 2 ** 13;
/** Between these shares of the time allowed, the resolution is left alone, since each change blurs the picture. */
const [ROOMY, TIGHT] = [0.6, 1.05];
const MOST_GROWTH = 1.5;

/** Chooses how many pixels a frame may have, from how long the last ones took. */
export class Pacer {
  pixels: number;

  constructor(accelerated: boolean) {
    this.pixels = FIRST_PIXELS[accelerated ? 'accelerated' : 'other'];
  }

  /** `share` is the time that a frame of `pixels` took, over the time that it was allowed. */
  record(pixels: number, share: number): void {
    if (share > ROOMY && share < TIGHT) return;
    const fitting = pixels * clamp(0.85 / share, 0.25, MOST_GROWTH);
    this.pixels = Math.max(share < 1 ? Math.max(fitting, this.pixels) : fitting, FEWEST_PIXELS);
  }
}

/** A size in the same proportions with at most about this many pixels. */
export function shrunk([width, height]: readonly [number, number], pixels: number): [number, number] {
  const factor = Math.min(Math.sqrt(pixels / (width * height)), 1);
  return [Math.max(Math.floor(width * factor), 1), Math.max(Math.floor(height * factor), 1)];
}
