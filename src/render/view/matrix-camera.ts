import { IsolithError } from '../../base/errors.ts';
import { normalize, perAxis, scale, type Vec3 } from '../../math/vector.ts';
import type { ResolvedCamera } from '../../scene/stage/index.ts';
import type { CameraMatrices } from '../renderer.ts';

export function matrixCamera({ worldFromCamera, clipFromCamera: clip }: CameraMatrices): ResolvedCamera {
  const column = (index: number): Vec3 => perAxis((axis) => worldFromCamera[4 * index + axis]);
  const isFlat = clip[11] === 0;
  const camera: ResolvedCamera = {
    projection: isFlat ? 'orthographic' : 'perspective',
    position: column(3),
    right: normalize(column(0)),
    up: normalize(column(1)),
    forward: normalize(scale(column(2), -1)),
    halfSize: [1 / clip[0], 1 / clip[5]],
    shift: isFlat ? [-clip[12] / clip[0], -clip[13] / clip[5]] : [clip[8] / clip[0], clip[9] / clip[5]],
    lensRadius: 0,
    focus: 1,
  };
  const { projection, ...numbers } = camera;
  if (Object.values(numbers).flat().every(Number.isFinite)) return camera;
  throw new IsolithError('The camera matrices must each be 16 finite numbers, with no axis of length 0.');
}
