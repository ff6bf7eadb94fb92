/** The control points x1, y1, x2, y2 of a curve from (0, 0) to (1, 1), as in CSS's `cubic-bezier`. */
type Bezier = readonly [number, number, number, number];

const CURVES = {
  ease: [0.25, 0.1, 0.25, 1],
  'ease-in': [0.42, 0, 1, 1],
  'ease-out': [0, 0, 0.58, 1],
  'ease-in-out': [0.42, 0, 0.58, 1],
} as const satisfies Record<string, Bezier>;

export const EASINGS = ['linear', 'step', 'ease', 'ease-in', 'ease-out', 'ease-in-out'] as const;

export type Easing = (typeof EASINGS)[number] | Bezier;

const bezier = (first: number, second: number, t: number): number =>
  3 * (1 - t) * t * ((1 - t) * first + t * second) + t ** 3;

/** How far a value has travelled when `progress` (0 to 1) of the time has passed. */
export function ease(easing: Easing, progress: number): number {
  if (easing === 'linear') return progress;
  if (easing === 'step') return 0;
  const [x1, y1, x2, y2] = typeof easing === 'string' ? CURVES[easing] : easing;
  // x grows with t, so bisection finds the t of this moment.
  let t = 0.5;
  for (let stride = 0.25; stride > 1e-10; stride /= 2) t += Math.sign(progress - bezier(x1, x2, t)) * stride;
  return bezier(y1, y2, t);
}
