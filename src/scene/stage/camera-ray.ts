import { add, normalize, scale, type Vec2, type Vec3 } from '../../math/vector.ts';
import type { ResolvedCamera } from './resolve-camera.ts';

/** The ray through a point of the picture, in f64. [0, 0] is the top left corner and [1, 1] the bottom right. */
export function cameraRay(camera: ResolvedCamera, [u, v]: Vec2): { origin: Vec3; direction: Vec3 } {
  const { position, right, up, forward, halfSize, shift } = camera;
  const toWorld = (x: number, y: number, z: number): Vec3 => add(add(scale(right, x), scale(up, y)), scale(forward, z));
  if (camera.projection === 'panorama') {
    const [longitude, latitude] = [(2 * u - 1) * Math.PI, (0.5 - v) * Math.PI];
    const level = Math.cos(latitude);
    const direction = toWorld(level * Math.sin(longitude), Math.sin(latitude), level * Math.cos(longitude));
    return { origin: position, direction };
  }
  const [x, y] = [shift[0] + (2 * u - 1) * halfSize[0], shift[1] + (1 - 2 * v) * halfSize[1]];
  if (camera.projection === 'orthographic') return { origin: add(position, toWorld(x, y, 0)), direction: forward };
  return { origin: position, direction: normalize(toWorld(x, y, 1)) };
}
