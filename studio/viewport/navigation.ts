// Moving the view by dragging, scrolling and pinching.
import { math, type Vec2 } from 'isolith';
import { Lens } from './lens.ts';
import { backwardOf, changeView, eyeOf, travel } from './view.ts';

const { add, scale, subtract } = math;

const DEGREES_A_PIXEL = { orbit: 0.4, look: 0.2 };

/** Swings around the target, or when flying or walking, looks around. */
export function turnView([dx, dy]: Vec2): void {
  const isOrbit = travel.peek() === 'orbit';
  const rate = isOrbit ? DEGREES_A_PIXEL.orbit : DEGREES_A_PIXEL.look;
  changeView((from) => {
    const turned = {
      ...from,
      azimuth: from.azimuth - dx * rate,
      elevation: math.clamp(from.elevation + dy * rate, -89.99, 89.99),
    };
    return isOrbit ? turned : { ...turned, target: subtract(eyeOf(from), scale(backwardOf(turned), from.distance)) };
  });
}

export function panView([dx, dy]: Vec2): void {
  if (travel.peek() === 'walk') return;
  const lens = new Lens();
  const { right, up } = lens.camera;
  changeView(({ target }) => ({
    target: add(target, scale(add(scale(right, -dx), scale(up, dy)), lens.pixelAt(target))),
  }));
}

/** A factor below 1 moves in. What is under the pointer stays there. */
export function zoomView(factor: number, at: Vec2): void {
  if (travel.peek() === 'walk') return;
  const { size } = new Lens();
  panView([(at[0] - size[0] / 2) * (factor - 1), (at[1] - size[1] / 2) * (factor - 1)]);
  changeView(({ distance }) => ({ distance: distance * factor }));
}
