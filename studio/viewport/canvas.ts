// What moves with each frame is drawn on canvases. Moving elements would cost a style, a layout and a paint each time.
import type { Vec2 } from 'isolith';

/** A canvas's context, cleared and ready to draw in CSS pixels. */
export function cleared(canvas: HTMLCanvasElement, size: Vec2): CanvasRenderingContext2D {
  const [width, height] = size.map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

/** As `--axis` and `--accent` in base.css. */
export const AXIS_COLORS = ['#f2555f', '#6cc24a', '#4b93ff'];
export const ACCENT = '#f5a03c';
