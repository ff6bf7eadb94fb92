import type { HostBuffer } from '../../device/host-buffer.ts';
import type { Bounds } from '../../math/bounds.ts';
import { EmitterNode, LEAF_SHAPES, ROOT_EMITTER } from './layout.ts';

/** Something that glows, and the box around it. */
export interface Emitter extends Bounds {
  /** Radiance times area. */
  readonly power: number;
  /** Whether it is a ball that fills its box. */
  readonly isBall?: boolean;
}

/** Below this depth, nodes split by count, which bounds the depth for any input. */
const SPATIAL_DEPTH = 40;

/** Writes the tree that emitters.wgsl walks. Splits are at the middle of space, so boxes on a grid never overlap. */
export function writeEmitterTree(buffer: HostBuffer, emitters: Emitter[]): void {
  const { wordCount, offsets } = EmitterNode;
  buffer.reserve(2 * wordCount * emitters.length);
  const { floats, words } = buffer;
  let end = ROOT_EMITTER + wordCount;

  const build = (offset: number, first: number, last: number, depth: number): void => {
    if (first === last) {
      const { min: low, max: high, power, isBall } = emitters[first];
      EmitterNode.write(buffer, offset, { low, high, power, children: isBall ? LEAF_SHAPES.BALL : LEAF_SHAPES.BOX });
      return;
    }
    const split = (depth < SPATIAL_DEPTH && partition(emitters, first, last)) || (first + last + 1) >> 1;
    const [left, right] = [end, end + wordCount];
    end += 2 * wordCount;
    build(left, first, split - 1, depth + 1);
    build(right, split, last, depth + 1);
    for (let axis = 0; axis < 3; axis++) {
      const [low, high] = [offsets.low + axis, offsets.high + axis];
      floats[offset + low] = Math.min(floats[left + low], floats[right + low]);
      floats[offset + high] = Math.max(floats[left + high], floats[right + high]);
    }
    floats[offset + offsets.power] = floats[left + offsets.power] + floats[right + offsets.power];
    words[offset + offsets.children] = left;
  };
  build(ROOT_EMITTER, 0, emitters.length - 1, 0);
  buffer.touch(0, end);
}

/** Sorts a range to either side of the middle of its longest axis. Returns where the far side starts, or 0 for no split. */
function partition(emitters: Emitter[], first: number, last: number): number {
  let [axis, widest, middle] = [0, 0, 0];
  for (let candidate = 0; candidate < 3; candidate++) {
    let [low, high] = [Infinity, -Infinity];
    for (let index = first; index <= last; index++) {
      const centre = emitters[index].min[candidate] + emitters[index].max[candidate];
      low = Math.min(low, centre);
      high = Math.max(high, centre);
    }
    if (high - low > widest) [axis, widest, middle] = [candidate, high - low, (low + high) / 2];
  }
  let split = first;
  for (let index = first; widest > 0 && index <= last; index++) {
    const emitter = emitters[index];
    if (emitter.min[axis] + emitter.max[axis] >= middle) continue;
    emitters[index] = emitters[split];
    emitters[split++] = emitter;
  }
  return split > first && split <= last ? split : 0;
}
