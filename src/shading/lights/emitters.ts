import type { HostBuffer } from '../../device/host-buffer.ts';
import type { Emission, Emitter } from '../../geometry/kind/geometry.ts';
import { centreOf, sizeOf, transformBounds } from '../../math/bounds.ts';
import { buildBvh } from '../../math/bvh.ts';
import { transformPoint } from '../../math/transform.ts';
import { length, nearest, subtract, type Vec3, ZERO } from '../../math/vector.ts';
import { LEAF, LIGHT_BVH_ROOT, LightNode } from './lights.ts';

/** The BVH holds about this many at most, those nearest the camera. Paths find the others by chance. */
const MOST_EMITTERS = 2 ** 17;
/** Among more than this, none is likely to outshine the rest, and so to make a caustic. */
const MOST_LISTED = 1024;

type PlacedEmitters = Emission['placed'][number];

/** A scene's emissive shapes and voxels as a light BVH in a host buffer, built again only when they change. */
export class SceneEmitters {
  /** The world position of the BVH's zero. */
  anchor: Vec3 = ZERO;
  isEmpty = true;
  /** All of them in world space, unless there are more than `MOST_LISTED`. */
  listed: readonly Emitter[] = [];
  #placed: readonly PlacedEmitters[] = [];

  constructor(private readonly buffer: HostBuffer) {}

  update({ placed }: Emission, focus: Vec3): void {
    const isSame = ({ emitters, worldFromObject }: PlacedEmitters, index: number): boolean =>
      emitters === this.#placed[index].emitters &&
      String(worldFromObject) === String(this.#placed[index].worldFromObject);
    if (placed.length === this.#placed.length && placed.every(isSame)) return;
    this.#placed = placed;
    this.#build(nearestObjects(placed, focus).flatMap(inWorld), focus);
  }

  #build(all: Emitter[], focus: Vec3): void {
    let emitters = all.filter((emitter) => emitter.power > 0 && Math.min(...sizeOf(emitter)) > 0);
    if (emitters.length > MOST_EMITTERS) {
      emitters = nearest(emitters, MOST_EMITTERS, ({ min }) => length(subtract(min, focus)));
    }
    this.isEmpty = emitters.length === 0;
    this.listed = emitters.length <= MOST_LISTED ? emitters : [];
    if (this.isEmpty) return;
    this.anchor = centreOf(emitters[0]);
    writeLightBvh(this.buffer, emitters, this.anchor);
  }
}

/** Writes the BVH that light-bvh.wgsl samples, with positions that count from `anchor`. */
function writeLightBvh(buffer: HostBuffer, emitters: readonly Emitter[], anchor: Vec3): void {
  const { children, boxes } = buildBvh(emitters, 'middle');
  const { wordCount, offsets } = LightNode;
  const offsetOf = (node: number): number => LIGHT_BVH_ROOT + node * wordCount;
  buffer.reserve(offsetOf(children.length));
  const { floats, words } = buffer;
  const powerOf = (node: number): number => floats[offsetOf(node) + offsets.power];
  for (let node = children.length - 1; node >= 0; node--) {
    const [at, child] = [offsetOf(node), children[node]];
    for (let axis = 0; axis < 3; axis++) {
      floats[at + offsets.low + axis] = boxes[6 * node + axis] - anchor[axis];
      floats[at + offsets.high + axis] = boxes[6 * node + 3 + axis] - anchor[axis];
    }
    const leaf = child < 0 ? emitters[~child] : undefined;
    floats[at + offsets.power] = leaf ? leaf.power : powerOf(child) + powerOf(child + 1);
    words[at + offsets.children] = leaf ? LEAF[leaf.isSphere ? 'SPHERE' : 'BOX'] : offsetOf(child);
  }
  buffer.touch(0, offsetOf(children.length));
}

/** Thousands of copies of an emissive model would be more emitters than are worth listing. */
function nearestObjects(placed: readonly PlacedEmitters[], focus: Vec3): PlacedEmitters[] {
  const distanceOf = ({ emitters, worldFromObject }: PlacedEmitters): number =>
    length(subtract(transformPoint(worldFromObject, emitters[0].min), focus));
  let room = MOST_EMITTERS;
  const ordered =
    placed.reduce((sum, { emitters }) => sum + emitters.length, 0) > room
      ? placed.toSorted((a, b) => distanceOf(a) - distanceOf(b))
      : placed;
  return ordered.filter(({ emitters }) => {
    room -= emitters.length;
    return room + emitters.length > 0;
  });
}

function inWorld({ emitters, worldFromObject }: PlacedEmitters): Emitter[] {
  const cellArea =
    sizeOf(transformBounds(worldFromObject, { min: ZERO, max: [1, 1, 1] })).reduce((a, b) => a * b) ** (2 / 3);
  return emitters.map((emitter) => ({
    ...emitter,
    ...transformBounds(worldFromObject, emitter),
    power: emitter.power * cellArea,
  }));
}
