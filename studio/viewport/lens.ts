import { cameraRay, math, type ResolvedCamera, type Vec2, type Vec3 } from 'isolith';
import { resolvedCamera, viewportSize } from './view.ts';

const { add, dot, scale, subtract } = math;

export interface Ray {
  readonly origin: Vec3;
  readonly direction: Vec3;
}

/** Converts between the world and the viewport's CSS pixels, as the view was when it was made. */
export class Lens {
  readonly camera: ResolvedCamera = resolvedCamera();
  readonly size: Vec2 = viewportSize.peek();

  rayAt([x, y]: Vec2): Ray {
    return cameraRay(this.camera, [x / this.size[0], y / this.size[1]]);
  }

  /** Undefined behind the camera, and in a panorama, where straight lines are not straight. */
  project(point: Vec3): Vec2 | undefined {
    const { position, right, up, forward, projection } = this.camera;
    const offset = subtract(point, position);
    if (projection === 'panorama' || dot(offset, forward) <= 0) return undefined;
    const pixel = this.pixelAt(point);
    return [this.size[0] / 2 + dot(offset, right) / pixel, this.size[1] / 2 - dot(offset, up) / pixel];
  }

  /** The length in the world that one pixel covers at a point. */
  pixelAt(point: Vec3): number {
    const { position, forward, projection, halfSize } = this.camera;
    const depth = projection === 'orthographic' ? 1 : dot(subtract(point, position), forward);
    return (2 * halfSize[1] * depth) / this.size[1];
  }
}

/** Where a ray meets a plane, if it does so ahead of its origin. */
export function meetPlane({ origin, direction }: Ray, point: Vec3, normal: Vec3): Vec3 | undefined {
  const distance = dot(subtract(point, origin), normal) / dot(direction, normal);
  return distance > 0 && Number.isFinite(distance) ? add(origin, scale(direction, distance)) : undefined;
}

/** The ray in another space, with a direction of unit length there. */
export const rayIn = (transform: math.Transform, { origin, direction }: Ray): Ray => ({
  origin: math.transformPoint(transform, origin),
  direction: math.normalize(math.transformDirection(transform, direction)),
});
