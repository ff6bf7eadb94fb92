import type { Accessor, Node, Primitive } from '@gltf-transform/core';
import { compose, IDENTITY, type Transform, transformedCoordinate } from '../../math/transform.ts';

const JOINTS_IN_SET = 4;

/** The first `width` components of every element, with normalised integers scaled. */
export function valuesOf(accessor: Accessor, width: number): Float32Array {
  const stored = accessor.getArray();
  if (stored instanceof Float32Array && accessor.getElementSize() === width) return stored;
  const values = new Float32Array(width * accessor.getCount());
  const element: number[] = [];
  for (let index = 0; width * index < values.length; index++) {
    accessor.getElement(index, element);
    for (let component = 0; component < width; component++) values[width * index + component] = element[component];
  }
  return values;
}

/** The elements at these indices, each of `width` values. */
export function gather(values: Float32Array, width: number, indices: Uint32Array): Float32Array {
  const gathered = new Float32Array(width * indices.length);
  for (let at = 0, to = 0; at < indices.length; at++) {
    const from = width * indices[at];
    for (let component = 0; component < width; component++) gathered[to++] = values[from + component];
  }
  return gathered;
}

/** The vertices with the default morph weights and the joints' rest pose applied. */
export function posedPositions(node: Node, primitive: Primitive): Float32Array | Float64Array {
  let positions = valuesOf(primitive.getAttribute('POSITION') as Accessor, 3);
  const weights = node.getWeights().length > 0 ? node.getWeights() : (node.getMesh()?.getWeights() ?? []);
  for (const [index, target] of primitive.listTargets().entries()) {
    const accessor = target.getAttribute('POSITION');
    if (!accessor || !weights[index]) continue;
    const shifts = valuesOf(accessor, 3);
    positions = positions.map((value, at) => value + weights[index] * shifts[at]);
  }
  const skin = node.getSkin();
  if (!skin || !primitive.getAttribute('JOINTS_0')) return positions;
  const worldFromBind = skin.listJoints().map((joint, index) => {
    const jointFromBind = skin.getInverseBindMatrices()?.getElement(index, [] as number[]) ?? IDENTITY;
    return compose(Float64Array.from(joint.getWorldMatrix()), Float64Array.from(jointFromBind));
  });
  return skinned(positions, primitive, worldFromBind);
}

/** A vertex's weights add up to 1 over all of its sets of joints. The result is in world space, which needs doubles. */
function skinned(positions: Float32Array, primitive: Primitive, worldFromBind: readonly Transform[]): Float64Array {
  const sums = new Float64Array(positions.length);
  const totals = new Float64Array(positions.length);
  for (let set = 0; ; set++) {
    const accessors = ['JOINTS', 'WEIGHTS'].flatMap((name) => primitive.getAttribute(`${name}_${set}`) ?? []);
    if (accessors.length < 2) break;
    const [joints, weights] = accessors.map((accessor) => valuesOf(accessor, JOINTS_IN_SET));
    for (let slot = 0; slot < weights.length; slot++) {
      const at = 3 * Math.floor(slot / JOINTS_IN_SET);
      for (let axis = 0; axis < 3 && weights[slot] !== 0; axis++) {
        sums[at + axis] += weights[slot] * transformedCoordinate(worldFromBind[joints[slot]], positions, at, axis);
        totals[at + axis] += weights[slot];
      }
    }
  }
  // Rounding in the weights would otherwise move a far vertex by much.
  return sums.map((sum, at) => sum / (totals[at] || 1));
}
