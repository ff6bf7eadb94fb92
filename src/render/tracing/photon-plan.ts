// From where probes landed, decides where photons are aimed and how many each light sends.
import { type Bounds, centreOf, isFiniteBounds, sizeOf, unite } from '../../math/bounds.ts';
import { clamp, length, perAxis, subtract, type Vec2, type Vec3 } from '../../math/vector.ts';
import type { PhotonSource } from '../../shading/lights/device-lights.ts';
import { GAPS_IN_TWO_CELLS, Probe } from '../integrators/photons/layout.ts';

/** What the camera sees is taken as the box between these quantiles of its probes, without those near the horizon. */
const SEEN = [0.04, 0.96];
const FARTHEST_IN_MEDIANS = 6;
/** A subject up to this many times as large as that box is covered whole, so that what is out of sight casts light too. */
const LARGEST_SUBJECT = 3;
/** The sphere is this much larger again, since its photons fade near its edge. */
const MARGIN = 1.25;
/** The outer lattice covers the subject, within these multiples of the one that covers the sphere. */
const OUTER = { least: 1.6, most: 10 };
/** Refraction shifts light, and the seam between two lattices must stay out of sight. */
const LATTICE_MARGIN = 1.7;
/** Glass and mirrors in sight get a finer lattice, within these shares of the width of the one around it. */
const FINE = { least: 1 / 30, most: 0.4 };
/** The share of the photons that a lattice gets, from the finest outwards, beside others that meet glass or a mirror. */
const LATTICE_WEIGHTS = [1, 0.3, 0.3];
/** A sun's photons start this many of a lattice's radii away, to be above the ground under a low sun. */
const SUN_DISTANCE = 6;
/** A light is split into parts of about this many radians, up to so many along a side. */
const PART_ANGLE = 0.1;
const MOST_PARTS_ACROSS = 3;
/** Photons that are closer than this share of their blur add nothing. */
const FINEST_IN_BLUR = 1 / 8;
const MOST_PAIRS_ACROSS = 64;
/** A lamp is close to a surface within this share of its distance from what the camera sees. */
const NEAR_SHARE = 0.12;

export class Probes {
  readonly count: number;
  readonly #floats: Float32Array;

  constructor(bytes: ArrayBuffer) {
    this.#floats = new Float32Array(bytes);
    this.count = this.#floats.length / Probe.wordCount;
  }

  /** An integer field is only zero or not. */
  value(index: number, field: keyof typeof Probe.offsets, axis = 0): number {
    return this.#floats[index * Probe.wordCount + Probe.offsets[field] + axis];
  }

  point(index: number, field: 'position' | 'firstHit'): Vec3 {
    return perAxis((axis) => this.value(index, field, axis));
  }

  /** The indices of those in which a field is not zero. */
  having(field: keyof typeof Probe.offsets): number[] {
    const indices: number[] = [];
    for (let index = 0; index < this.count; index++) if (this.value(index, field) !== 0) indices.push(index);
    return indices;
  }
}

const quantileOf = (values: number[], share: number): number =>
  Float32Array.from(values).sort()[Math.floor(share * (values.length - 1))];

export interface Lattice {
  readonly centre: Vec3;
  readonly radius: number;
  readonly holeRadius: number;
  readonly isOutermost: number;
  readonly sunDistance: number;
  readonly weight: number;
}

export interface Target {
  readonly centre: Vec3;
  readonly radius: number;
  /** From the finest outwards. */
  readonly lattices: readonly Lattice[];
  /** The diagonal of what the camera sees. */
  readonly seen: number;
}

/** A sphere around the glass and mirrors that the camera sees, if it is much smaller than `radius`. */
function specularInSight(camera: Probes, radius: number): { centre: Vec3; radius: number } | undefined {
  const points = camera.having('isBent').map((index) => camera.point(index, 'firstHit'));
  if (points.length === 0) return undefined;
  const box = points.map((point): Bounds => ({ min: point, max: point })).reduce(unite);
  // The probes see only the near side, and fall short of its outline.
  const fine = 1.25 * length(sizeOf(box)) + FINE.least * radius;
  return fine < FINE.most * radius ? { centre: centreOf(box), radius: fine } : undefined;
}

/** `reach` is the radius that holds the subject. */
function latticesOf(camera: Probes, middle: Vec3, radius: number, reach: number): Lattice[] {
  const outerRadius = clamp(reach, OUTER.least * radius, OUTER.most * radius);
  const fine = specularInSight(camera, radius);
  const centre = fine?.centre ?? middle;
  const shift = length(subtract(centre, middle));
  const radii = [...(fine ? [fine.radius] : []), radius + shift, outerRadius + shift];
  return radii.map((own, index) => ({
    centre,
    radius: own,
    holeRadius: radii[index - 1] ?? 0,
    isOutermost: Number(index === radii.length - 1),
    // Hits are less exact the farther a ray has come.
    sunDistance: Math.max(SUN_DISTANCE * Math.min(own, radius), 1.5 * own, Math.min(reach, outerRadius) + shift),
    weight: LATTICE_WEIGHTS[index],
  }));
}

/** The sphere that photons light. Undefined if the camera sees nothing. All is in device space. */
export function targetOf(camera: Probes, subject: Bounds): Target | undefined {
  const lengths = camera.having('length').map((index) => camera.value(index, 'length'));
  const farthest = FARTHEST_IN_MEDIANS * quantileOf(lengths, 0.5);
  const landed = camera.having('length').filter((index) => camera.value(index, 'length') <= farthest);
  if (landed.length === 0) return undefined;
  const along = (axis: number): number[] => landed.map((index) => camera.value(index, 'position', axis));
  const [min, max] = SEEN.map((share) => perAxis((axis) => quantileOf(along(axis), share)));
  const [seen, whole] = [length(sizeOf({ min, max })), isFiniteBounds(subject) ? length(sizeOf(subject)) : Infinity];
  const box = whole <= LARGEST_SUBJECT * seen ? unite({ min, max }, subject) : { min, max };
  const radius = (MARGIN * length(sizeOf(box))) / 2;
  const reach = isFiniteBounds(subject) ? length(subtract(centreOf(subject), centreOf(box))) + whole / 2 : 0;
  if (!(radius > 0)) return undefined;
  const centre = centreOf(box);
  return { centre, radius, seen, lattices: latticesOf(camera, centre, LATTICE_MARGIN * radius, reach) };
}

/** 1 for a sun. */
export const distanceTo = ({ position }: PhotonSource, { centre, seen }: Target): number =>
  position ? Math.max(length(subtract(position, centre)), seen / 4) : 1;

/** The places of a light's parts, from -1 to 1. */
export function partsOf(source: PhotonSource, target: Target): Vec2[] {
  const across = clamp(Math.ceil(source.size / distanceTo(source, target) / PART_ANGLE), 1, MOST_PARTS_ACROSS);
  const places = Array.from({ length: across }, (_, index) => (2 * index + 1) / across - 1);
  return places.flatMap((x) => places.map((y): Vec2 => [x, y]));
}

export interface Spot {
  readonly position: Vec3;
  readonly clearance: number;
}

/** Where the nearest of a lamp's probes met a surface, if that makes a small spot. */
export function hotSpotOf(source: PhotonSource, probed: readonly Probes[], target: Target): Spot | undefined {
  let spot: Spot | undefined;
  let nearest = NEAR_SHARE * distanceTo(source, target);
  for (const probes of source.position ? probed : []) {
    for (const index of probes.having('firstLength')) {
      const clearance = probes.value(index, 'firstLength') + source.size / 2;
      if (clearance >= nearest || probes.value(index, 'isBent')) continue;
      [spot, nearest] = [{ position: probes.point(index, 'firstHit'), clearance }, clearance];
    }
  }
  return spot;
}

/** The probes that glass or a mirror bent. Those of the outermost lattice count only if they land near the target. */
export const bentAmong = (probes: Probes, near?: Target): number[] =>
  probes.having('isBent').filter((index) => {
    if (!near) return true;
    const distance = length(subtract(probes.point(index, 'position'), near.centre));
    return probes.value(index, 'length') > 0 && distance < near.radius + probes.value(index, 'width');
  });

/** The photons of one light. */
export interface Volley {
  /** The probes whose squares are filled. */
  readonly squares: readonly number[];
  readonly pairsAcross: number;
  readonly count: number;
  /** Of the strongest photon. */
  readonly flux: number;
  /** The width that suits the finer of its photons. */
  readonly cellSize: number;
}

/** The squares whose probe was bent, and those beside them, which may hold the edge of the same body. */
export function volleyOf(probes: Probes, bent: readonly number[], photons: number): Volley {
  const across = Math.sqrt(probes.count);
  const isFilled = new Uint8Array(probes.count);
  for (const index of bent) {
    const column = index % across;
    for (let row = index - column - across; row <= index - column + across; row += across) {
      if (row >= 0) isFilled.fill(1, row + Math.max(column - 1, 0), row + Math.min(column + 2, across));
    }
  }
  const squares = [...isFilled.keys()].filter((index) => isFilled[index]);
  const [widths, blurs, fluxes] = (['width', 'blur', 'flux'] as const).map((field) =>
    bent.map((index) => probes.value(index, field)),
  );
  const [width, blur] = [quantileOf(widths, 0.25), quantileOf(blurs, 0.25)];
  const most = Math.min(Math.sqrt(photons / squares.length), width / (FINEST_IN_BLUR * blur));
  const pairsAcross = clamp(Math.floor(most / 2), 1, MOST_PAIRS_ACROSS);
  const cellSize = Math.max((GAPS_IN_TWO_CELLS * width) / (4 * pairsAcross), blur);
  const count = 4 * squares.length * pairsAcross ** 2;
  return { squares, pairsAcross, count, cellSize, flux: quantileOf(fluxes, 1) / (2 * pairsAcross) ** 2 };
}
