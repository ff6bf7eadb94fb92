// A model's elements become quads.
import { getOrInsert } from '../../../base/collections.ts';
import { DIRECTIONS } from '../../../geometry/voxel/block-state.ts';
import { add, dot, perAxis, radians, scale, subtract, type Vec2, type Vec3 } from '../../../math/vector.ts';
import { type Element, type ElementRotation, FACES, type FaceName, fullId, type Model, type Turn } from './model.ts';

export interface BakedQuad {
  /** In sixteenths of the block, anticlockwise seen from the front. */
  readonly corners: readonly Vec3[];
  /** For each corner, in sixteenths of the picture from its top left. */
  readonly uvs: readonly Vec2[];
  /** An id with its namespace, or the `#key` that the model leaves undefined. */
  readonly texture: string;
  readonly cullface?: FaceName;
  readonly tintindex?: number;
  readonly tint?: string;
  /** From 0 to 15. */
  readonly lightEmission?: number;
  readonly isUnshaded?: boolean;
}

const CENTRE: Vec3 = [8, 8, 8];
const AXES = ['x', 'y', 'z'] as const;
const UNIT_AXES: readonly Vec3[] = [DIRECTIONS.east, DIRECTIONS.up, DIRECTIONS.south];

/** The directions in which u and v grow on each side of the block. */
// biome-ignore format: a table
const UV_AXES: Readonly<Record<FaceName, readonly [u: Vec3, v: Vec3]>> = {
  down: [[1, 0, 0], [0, 0, -1]],
  up: [[1, 0, 0], [0, 0, 1]],
  north: [[-1, 0, 0], [0, -1, 0]],
  south: [[1, 0, 0], [0, -1, 0]],
  west: [[0, 0, 1], [0, -1, 0]],
  east: [[0, 0, -1], [0, -1, 0]],
};
/** A face's corners, as signs along its u and v: top left, bottom left, bottom right, top right. */
// biome-ignore format: a table
const CORNER_SIGNS: readonly Vec2[] = [[-1, -1], [-1, 1], [1, 1], [1, -1]];

/** Anticlockwise about an axis, and exact for right angles. */
function rotated(vector: Vec3, axis: number, degrees: number): Vec3 {
  if (degrees === 0) return vector;
  const [sin, cos] = [Math.sin, Math.cos].map((of) => (degrees % 90 === 0 ? Math.round : Number)(of(radians(degrees))));
  const [first, second] = [(axis + 1) % 3, (axis + 2) % 3];
  const result: [number, number, number] = [...vector];
  result[first] = cos * vector[first] - sin * vector[second];
  result[second] = sin * vector[first] + cos * vector[second];
  return result;
}

const rotatedBy = (vector: Vec3, angles: Vec3): Vec3 =>
  rotated(rotated(rotated(vector, 0, angles[0]), 1, angles[1]), 2, angles[2]);

/** A linear map about a point. It is given by what it does to each axis, so that a corner costs nine products. */
function mapAbout(origin: Vec3, [x, y, z]: readonly Vec3[]): (point: Vec3) => Vec3 {
  return (point) => {
    const dx = point[0] - origin[0];
    const dy = point[1] - origin[1];
    const dz = point[2] - origin[2];
    return [
      origin[0] + dx * x[0] + dy * y[0] + dz * z[0],
      origin[1] + dx * x[1] + dy * y[1] + dz * z[1],
      origin[2] + dx * x[2] + dy * y[2] + dz * z[2],
    ];
  };
}

const turnedAxes = (angles: Vec3): Vec3[] => UNIT_AXES.map((axis) => rotatedBy(axis, angles));

function elementTransform({ origin, axis, angle = 0, rescale, ...about }: ElementRotation): (point: Vec3) => Vec3 {
  const axes = turnedAxes(perAxis((at) => (axis ? (axis === AXES[at] ? angle : 0) : (about[AXES[at]] ?? 0))));
  return mapAbout(origin, rescale ? axes.map((one) => scale(one, 1 / Math.max(...one.map(Math.abs)))) : axes);
}

/** Where a point lies in the picture that covers a whole side of the block. */
export function projectedUv(point: Vec3, side: FaceName): Vec2 {
  const offset = subtract(point, CENTRE);
  return [8 + dot(offset, UV_AXES[side][0]), 8 + dot(offset, UV_AXES[side][1])];
}

/** The side that another becomes, if the turn is by right angles. */
function turnedSide(side: FaceName, angles: Vec3): FaceName | undefined {
  const normal = rotatedBy(DIRECTIONS[side], angles);
  return FACES.find((name) => dot(DIRECTIONS[name], normal) === 1);
}

/** Carries a texel with the block's side as that turns, and reads off where it then lies on the new side. */
function lockedUv([u, v]: Vec2, side: FaceName, turn: ReturnType<typeof turnBy>): Vec2 {
  const [[across, down], target] = [UV_AXES[side], turn.sides.get(side)];
  const offset = perAxis((axis) => (u - 8) * across[axis] + (v - 8) * down[axis]);
  return target ? projectedUv(turn.blockFromModel(add(CENTRE, offset)), target) : [u, v];
}

/** For each corner of each of FACES, whether it lies at an element's high end on each axis. */
const IS_HIGH = FACES.map((side) => {
  const [[u, v], normal] = [UV_AXES[side], DIRECTIONS[side]];
  return CORNER_SIGNS.map(([across, down]) => normal.map((out, axis) => out + across * u[axis] + down * v[axis] > 0));
});

const cornersOf = ({ from, to }: Element, face: number): Vec3[] =>
  IS_HIGH[face].map((high) => [(high[0] ? to : from)[0], (high[1] ? to : from)[1], (high[2] ? to : from)[2]]);

/** Most models take one of a few turns. */
const quarterTurns = new Map<string, ReturnType<typeof turnBy>>();

function turnBy(angles: Vec3) {
  const sides = new Map<string | undefined, FaceName | undefined>(
    FACES.map((side) => [side, turnedSide(side, angles)]),
  );
  return { blockFromModel: mapAbout(CENTRE, turnedAxes(angles)), sides };
}

/** Follows `#key` references. A face may leave out its `#`. */
function textureOf(reference: string, textures: Model['textures']): string {
  if (!textures) return reference.startsWith('#') ? reference : fullId(reference);
  const followed = new Set<string>();
  let name = Object.hasOwn(textures, reference) ? `#${reference}` : reference;
  while (name.startsWith('#')) {
    if (followed.has(name) || !Object.hasOwn(textures, name.slice(1))) return name;
    followed.add(name);
    name = textures[name.slice(1)];
  }
  return fullId(name);
}

/** The quads of a model that already has what it inherits. */
export function bakeModel({ elements = [], textures }: Model, { x = 0, y = 0, z = 0, uvlock }: Turn = {}): BakedQuad[] {
  const angles: Vec3 = [-x, -y, -z];
  const isUsual = angles.every((angle) => angle % 90 === 0 && Math.abs(angle) < 360);
  const turn = isUsual ? getOrInsert(quarterTurns, angles.join(), () => turnBy(angles)) : turnBy(angles);
  const quads: BakedQuad[] = [];
  for (const element of elements) {
    const modelFromElement = element.rotation && elementTransform(element.rotation);
    for (let index = 0; index < FACES.length; index++) {
      const side = FACES[index];
      const face = element.faces[side];
      if (!face) continue;
      const corners = cornersOf(element, index);
      const rect = face.uv ?? projectedUv(corners[0], side).concat(projectedUv(corners[2], side));
      const uvs = corners.map((_, at): Vec2 => {
        const signs = CORNER_SIGNS[(at + (face.rotation ?? 0) / 90) & 3];
        const uv: Vec2 = [rect[1 + signs[0]], rect[2 + signs[1]]];
        return uvlock ? lockedUv(uv, side, turn) : uv;
      });
      quads.push({
        corners: (modelFromElement ? corners.map(modelFromElement) : corners).map(turn.blockFromModel),
        uvs,
        texture: textureOf(face.texture, textures),
        cullface: turn.sides.get(face.cullface),
        tintindex: (face.tintindex ?? -1) >= 0 ? face.tintindex : undefined,
        tint: face.tint,
        lightEmission: element.light_emission,
        isUnshaded: element.shade === false,
      });
    }
  }
  return quads;
}
