// From the pointer to a figure: what it is over, and where it would put a point.
import { math, type Vec3 } from 'isolith';
import { AXES, tidy } from '../../state/placement.ts';
import { meetPlane, type Ray, rayIn } from '../../viewport/lens.ts';
import { GRIP_PIXELS, mainAxisOf, pixelsBetween } from '../../viewport/overlay.tsx';
import { snapped } from '../gizmo-frame.ts';
import type { Pointer } from '../tool.ts';
import { type Contour, edgeCountOf, mix, type Side, samplesOf } from './contour.ts';

const { dot, length, subtract, transformDirection, transformPoint } = math;

/** The sine of the least angle at which a plane can be pointed at. */
const GRAZING = 0.05;

/** Contours, with where they stand. */
export interface Placed {
  readonly contours: readonly Contour[];
  readonly worldFromFigure: math.Transform;
  readonly isFlat: boolean;
  readonly takesHandles: boolean;
  /** Set for the profile of a revolve, which turns about its node's y axis. */
  readonly nodeFromProfile?: math.Transform;
}

/** An anchor, among a node's figures. */
export interface Address {
  readonly figure: number;
  readonly contour: number;
  readonly index: number;
}

export interface Spot extends Address {
  readonly part: 'point' | Side | 'edge';
  /** In the figure's space. */
  readonly point: Vec3;
  /** How far along an edge it is. */
  readonly share?: number;
}

/** The share of the way from one point to another that is nearest to a ray. */
function nearestShare(from: Vec3, to: Vec3, { origin, direction }: Ray): number {
  const across = (vector: Vec3): Vec3 => subtract(vector, math.scale(direction, dot(vector, direction)));
  const [along, start] = [across(subtract(to, from)), across(subtract(from, origin))];
  return math.clamp(-dot(start, along) / dot(along, along) || 0, 0, 1);
}

type Found = Omit<Spot, 'figure' | 'contour'>;

function* gripsOf({ anchors }: Contour, { takesHandles }: Placed): Generator<Found> {
  for (const [index, anchor] of anchors.entries()) {
    for (const part of takesHandles ? (['point', 'before', 'after'] as const) : (['point'] as const)) {
      if (anchor[part]) yield { index, part, point: anchor[part] };
    }
  }
}

function* edgesOf(contour: Contour, ray: Ray): Generator<Found> {
  for (let index = 0; index < edgeCountOf(contour); index++) {
    const samples = samplesOf(contour, index);
    for (let step = 1; step < samples.length; step++) {
      const share = nearestShare(samples[step - 1], samples[step], ray);
      const point = mix(samples[step - 1], samples[step], share);
      yield { index, part: 'edge', point, share: (step - 1 + share) / (samples.length - 1) };
    }
  }
}

/** Points and handles come before edges. */
export function spotUnder(figures: readonly Placed[], { at, lens, ray }: Pointer): Spot | undefined {
  function nearest(candidatesOf: (contour: Contour, placed: Placed) => Iterable<Found>): Spot | undefined {
    let best: { pixels: number; spot?: Spot } = { pixels: GRIP_PIXELS };
    for (const [figure, placed] of figures.entries()) {
      for (const [contour, drawn] of placed.contours.entries()) {
        for (const found of candidatesOf(drawn, placed)) {
          const pixels = pixelsBetween(lens.project(transformPoint(placed.worldFromFigure, found.point)), at);
          if (pixels < best.pixels) best = { pixels, spot: { ...found, figure, contour } };
        }
      }
    }
    return best.spot;
  }
  return (
    nearest(gripsOf) ?? nearest((contour, placed) => edgesOf(contour, rayIn(math.invert(placed.worldFromFigure), ray)))
  );
}

/**
 * Where the pointer puts a point that is at `from`, in a figure's space. A profile's points keep to its plane, and a
 * path's to the plane of two axes that faces the camera. With `grab`, it moves as far as the pointer has from there.
 */
export function pointUnder(placed: Placed, from: Vec3, pointer: Pointer, grab?: Pointer): Vec3 | undefined {
  const figureFromWorld = math.invert(placed.worldFromFigure);
  const fixed = placed.isFlat ? 2 : mainAxisOf(transformDirection(figureFromWorld, pointer.lens.camera.forward));
  const [reached, grabbed = from] = [pointer, grab].map((one) => {
    const ray = one && rayIn(figureFromWorld, one.ray);
    return ray && Math.abs(ray.direction[fixed]) > GRAZING ? meetPlane(ray, from, AXES[fixed]) : undefined;
  });
  if (!reached) return undefined;
  const free = math.add(from, subtract(reached, grabbed));
  const unit = length(transformDirection(placed.worldFromFigure, AXES[(fixed + 1) % 3]));
  const pixel = Math.abs(pointer.lens.pixelAt(transformPoint(placed.worldFromFigure, free))) / unit;
  const decimals = math.clamp(-Math.floor(Math.log10(pixel)), 0, 12);
  const point = math.perAxis((axis) =>
    axis === fixed ? from[axis] : snapped(tidy(free[axis], decimals), 'move', pointer),
  );
  if (!placed.nodeFromProfile) return point;
  // A point just off the axis would leave a pinhole through the solid.
  const [x, y] = transformPoint(placed.nodeFromProfile, point);
  return Math.abs(x) < GRIP_PIXELS * pixel ? transformPoint(math.invert(placed.nodeFromProfile), [0, y, 0]) : point;
}
