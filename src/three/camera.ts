import { type Camera, Matrix4, type OrthographicCamera, Vector3 } from 'three/webgpu';
import type { CameraMatrices } from '../render/renderer.ts';

/** A three.js camera as an object sees it, whatever the object's turn, stretch or mirroring. */
export interface LocalCamera {
  /** With axes of length 1, as the renderer takes them. The stretch is in the projection. */
  readonly matrices: CameraMatrices;
  /** What turns a distance along a ray back into a depth from the camera. */
  readonly lens: ReturnType<typeof lensOf>;
}

function lensOf(objectFromCamera: Matrix4, clip: readonly number[], startDepth: number) {
  const [right, up, back] = [0, 1, 2].map((axis) => new Vector3().setFromMatrixColumn(objectFromCamera, axis));
  const isFlat = clip[11] === 0;
  // In perspective, the ray through a point of the screen is across * x + upward * y + ahead, for each unit of depth.
  const [across, upward] = [
    right.divideScalar(isFlat ? Infinity : clip[0]),
    up.divideScalar(isFlat ? Infinity : clip[5]),
  ];
  const ahead = back.negate().addScaledVector(across, clip[8]).addScaledVector(upward, clip[9]);
  return { across: across.toArray(), upward: upward.toArray(), ahead: ahead.toArray(), startDepth };
}

/** Undefined for an object that is scaled to nothing. */
export function localCamera(camera: Camera, worldFromObject: Matrix4): LocalCamera | undefined {
  if (worldFromObject.determinant() === 0) return undefined;
  const clip = [...camera.projectionMatrix.elements];
  const isFlat = clip[11] === 0;
  // A flat view starts at its near plane, which may be behind the camera.
  const startDepth = isFlat ? ((camera as OrthographicCamera).near ?? 0) : 0;
  const objectFromCamera = worldFromObject
    .clone()
    .invert()
    .multiply(camera.matrixWorldInverse.clone().invert())
    .multiply(new Matrix4().makeTranslation(0, 0, -startDepth));
  const lens = lensOf(objectFromCamera, clip, startDepth);
  const [x, y, z] = [0, 1, 2].map((axis) => new Vector3().setFromMatrixColumn(objectFromCamera, axis).length());
  clip[0] *= (isFlat ? 1 : z) / x;
  clip[5] *= (isFlat ? 1 : z) / y;
  return { matrices: { worldFromCamera: objectFromCamera.elements, clipFromCamera: clip }, lens };
}
