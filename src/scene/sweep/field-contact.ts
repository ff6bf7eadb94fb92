// Sweeps a body against a field that is only a bound on the distance, as cut, scaled and twisted shapes are.
//
// The body and its time are halved into pieces, and the Lipschitz bound clears those far from the surface. A small
// piece takes the surface to be locally convex, so that a tangent plane says how far it can safely go. A contact counts
// only once a point of the body is found on the surface; a piece that finds neither is halved again.
import { add, clamp, dot, length, normalize, perAxis, scale, subtract, type Vec3, ZERO } from '../../math/vector.ts';
import { boxReach, type Contact, type Path } from './body.ts';

export interface FieldSample {
  /** 1-Lipschitz, and negative inside. */
  readonly value: number;
  readonly gradient: Vec3;
  /** The step of the shape there. */
  readonly step: number;
}

export type Field = (point: Vec3) => FieldSample;

/** A box in the body's own space, during a span of time. */
interface Piece {
  readonly centre: Vec3;
  readonly half: Vec3;
  readonly start: number;
  readonly end: number;
}

/** Where the field's first-order model at `point` has its surface: `gap` behind it along `normal`. */
interface Tangent extends FieldSample {
  readonly point: Vec3;
  readonly normal: Vec3;
  readonly gap: number;
}

const ADVANCES = 5;
/** Fractal surfaces never look convex. After this many halvings of small pieces, their centres decide. */
const MOST_REFINEMENTS = 5000;
const LEAST_STEEPNESS = 0.01;

/** The first contact before the fraction `limit` of the motion. */
export function sweepField(field: Field, path: Path, limit: number): (Contact & { step: number }) | undefined {
  const search = new Search(field, path, limit);
  search.visit({ centre: ZERO, half: path.half, start: 0, end: Math.min(limit, 1) });
  return search.contact;
}

class Search {
  contact?: Contact & { step: number };
  /** Gaps up to this are contact. */
  readonly #touch: number;
  readonly #smallHalf: number;
  #refinements = 0;

  constructor(
    private readonly field: Field,
    private readonly path: Path,
    private limit: number,
  ) {
    this.#touch = path.tolerance / 8;
    this.#smallHalf = 1.01 * Math.max(Math.min(...path.half) / 4, Math.max(...path.half) / 16);
  }

  visit(whole: Piece): void {
    const { path } = this;
    if (whole.start > this.limit) return;
    if (path.radius !== undefined && length(nearestIn(whole, ZERO)) > path.radius) return;
    const piece = whole.end > this.limit ? { ...whole, end: this.limit } : whole;
    const { centre, half, start, end } = piece;
    const middle = (start + end) / 2;
    const travel = path.distance * (end - middle);
    const tangent = this.#tangentAt(centre, middle);
    if (tangent.value > length(half) + travel) return;

    const longest = Math.max(...half, travel);
    if (longest <= this.#smallHalf) {
      if (this.#settle(piece, tangent)) return;
      if (longest < this.#touch || ++this.#refinements > MOST_REFINEMENTS) {
        if (tangent.value <= 0) this.#record(start, centre, tangent.normal, tangent.step);
        return;
      }
    }
    if (longest === travel) {
      this.visit({ centre, half, start, end: middle });
      this.visit({ centre, half, start: middle, end });
      return;
    }
    const axis = half.indexOf(longest);
    const halved = perAxis((other) => (other === axis ? longest / 2 : half[other]));
    const towards = tangent.normal[axis] > 0 ? -1 : 1;
    for (const side of [towards, -towards]) {
      const moved = perAxis((other) => centre[other] + (other === axis ? (side * longest) / 2 : 0));
      this.visit({ centre: moved, half: halved, start, end });
    }
  }

  /** Advances a piece from one tangent plane to the next. Returns false if that shows nothing for certain. */
  #settle(piece: Piece, first: Tangent): boolean {
    const { path } = this;
    let tangent = first;
    let time = piece.start;
    let blocking: Vec3 | undefined;
    for (let advance = 0; advance < ADVANCES; advance++) {
      const { normal, gap, point } = tangent;
      const lowest = Math.max(dot(piece.centre, normal) - boxReach(piece.half, normal), -path.reachAlong(normal));
      const clearance = gap + dot(subtract(path.centreAt(time), point), normal) + lowest;
      const closing = -dot(path.motion, normal);
      if (clearance > 0) {
        // The foremost corner shows whether the surface curves up to meet the piece.
        if (clearance > closing * (piece.end - time))
          return this.#tangentAt(this.#corner(piece, normal), piece.end).gap > 0;
        time += clearance / closing;
        blocking = normal;
      }
      // A corner meets a face, and the nearest point meets a corner or an edge.
      const surface = subtract(subtract(point, scale(normal, gap)), path.centreAt(time));
      const witness = advance % 2 === 0 ? this.#corner(piece, normal) : this.#inBody(nearestIn(piece, surface));
      tangent = this.#tangentAt(witness, time);
      if (tangent.gap > this.#touch) continue;
      if (tangent.gap < -this.#touch && time > piece.start) return false;
      this.#record(time, witness, blocking ?? tangent.normal, tangent.step);
      return true;
    }
    return false;
  }

  #record(time: number, witness: Vec3, surfaceNormal: Vec3, step: number): void {
    const { half, radius, distance } = this.path;
    // A normal has no part along a face or an edge of the box that the contact lies within.
    const isExtreme = (axis: number): boolean =>
      -Math.sign(surfaceNormal[axis]) * witness[axis] > half[axis] - this.#touch;
    const normal =
      radius === undefined
        ? perAxis((axis) => (isExtreme(axis) ? surfaceNormal[axis] : 0))
        : scale(witness, -1 / radius);
    this.contact = { time, normal: length(normal) > 0.1 ? normalize(normal) : surfaceNormal, step };
    this.limit = time === 0 ? -1 : Math.max(0, time - this.#touch / distance);
  }

  /** The point of a piece that lies farthest against a normal. Ties go outwards from the body's centre. */
  #corner(piece: Piece, normal: Vec3): Vec3 {
    const { centre, half } = piece;
    const pole = scale(normal, -(this.path.radius ?? 0));
    if (this.path.radius !== undefined && length(subtract(nearestIn(piece, pole), pole)) === 0) return pole;
    const side = (axis: number): number => Math.sign(Math.abs(normal[axis]) > 1e-5 ? -normal[axis] : centre[axis]);
    return this.#inBody(perAxis((axis) => centre[axis] + side(axis) * half[axis]));
  }

  #inBody(point: Vec3): Vec3 {
    const { radius = Infinity } = this.path;
    return length(point) > radius ? scale(normalize(point), radius) : point;
  }

  #tangentAt(inBody: Vec3, time: number): Tangent {
    const point = add(this.path.centreAt(time), inBody);
    const { value, gradient, step } = this.field(point);
    const steepness = length(gradient);
    const normal: Vec3 = steepness > 0 ? scale(gradient, 1 / steepness) : [0, 1, 0];
    return { value, gradient, step, point, normal, gap: steepness > LEAST_STEEPNESS ? value / steepness : value };
  }
}

const nearestIn = ({ centre, half }: Piece, point: Vec3): Vec3 =>
  perAxis((axis) => clamp(point[axis], centre[axis] - half[axis], centre[axis] + half[axis]));
