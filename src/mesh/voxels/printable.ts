// A voxel world's outer faces as a closed manifold. Cubes alone are none where two touch only along an edge or at a
// corner, so each sheet that passes there gets its own vertex, a hair away from the others: cubes that share an edge
// are bridged, and those that share only a corner are parted.
import { perAxis, type Vec3 } from '../../math/vector.ts';
import { CHUNK_SIZE } from '../../voxel/world.ts';
import { GrowingArray } from '../growing-array.ts';
import { checkMeshSize } from '../mesh.ts';
import { edgeMiddle, loopsOf } from '../solid/cube-loops.ts';
import { compact, FLAT_TOLERANCE, type PaintedTriangles } from '../solid/faceted.ts';
import { Fan } from '../solid/fan.ts';
import { simplify } from '../solid/simplify.ts';
import { VertexTable } from '../solid/vertex-table.ts';
import { forEachWindow, STRIDES, windowIndex } from './chunk-window.ts';
import type { VoxelRegion } from './regions.ts';

/** In cells. */
const HAIR = 1 / 128;
const EDGE_CODES = 24;

/** For the eight cells around a vertex and the face between two of them, how far that face's vertex is moved. */
function tabulateShifts(): Float32Array {
  const shifts = new Float32Array(256 * EDGE_CODES * 3);
  for (let configuration = 0; configuration < 256; configuration++) {
    const loops = loopsOf(configuration);
    for (const loop of loops.length > 1 ? loops : []) {
      const shift = perAxis(
        (axis) => HAIR * Math.sign(loop.reduce((sum, edge) => sum + edgeMiddle(edge, axis) - 0.5, 0)),
      );
      for (const edge of loop) shifts.set(shift, 3 * (EDGE_CODES * configuration + edge));
    }
  }
  return shifts;
}

/** Positions are in cells from `origin`. Paints are material indices, or all 1 without `keepMaterials`. */
export function printableMesh(region: VoxelRegion, origin: Vec3, keepMaterials: boolean): PaintedTriangles {
  const skin = new Skin();
  forEachWindow(region, (corner, cells) => {
    for (let index = 0; index < CHUNK_SIZE ** 3; index++) {
      const at = windowIndex(index & 15, index >> 8, (index >> 4) & 15);
      for (let face = 0; face < 6 && cells[at] !== 0; face++) {
        if (cells[face & 1 ? at + STRIDES[face >> 1] : at - STRIDES[face >> 1]] !== 0) continue;
        skin.cell[0] = corner[0] - origin[0] + (index & 15);
        skin.cell[1] = corner[1] - origin[1] + (index >> 8);
        skin.cell[2] = corner[2] - origin[2] + ((index >> 4) & 15);
        skin.addFace(cells, at, face, keepMaterials ? cells[at] : 1);
      }
    }
    checkMeshSize(skin.triangleCount);
  });
  return skin.finish();
}

class Skin {
  /** The cell whose face is added next. */
  readonly cell = new Float64Array(3);
  readonly #shifts = tabulateShifts();
  readonly #vertices = new VertexTable();
  readonly #indices = new GrowingArray(Uint32Array);
  readonly #facetOf = new GrowingArray(Uint32Array);
  readonly #facets = new GrowingArray(Float32Array);
  readonly #paints = new GrowingArray(Uint32Array);
  readonly #point = new Float64Array(3);
  readonly #rim = new Uint32Array(8);

  get triangleCount(): number {
    return this.#facetOf.length;
  }

  addFace(cells: Uint16Array, at: number, face: number, paint: number): void {
    const axis = face >> 1;
    const outwards = face & 1 ? 1 : -1;
    // Taken in this order, the corners run anticlockwise.
    const u = (axis + (outwards > 0 ? 1 : 2)) % 3;
    const v = 3 - axis - u;
    const rim = this.#rim;
    let count = 0;
    let apex = 0;
    for (let corner = 0; corner < 4; corner++) {
      const bits = ((face & 1) << axis) | (((corner ^ (corner >> 1)) & 1) << u) | ((corner >> 1) << v);
      rim[count++] = this.#cornerVertex(cells, at, bits, axis);
      const across = corner & 1 ? u : v;
      const side = (bits >> across) & 1 ? 1 : -1;
      const beside = at + side * STRIDES[across];
      if (cells[beside] !== 0 || cells[beside + outwards * STRIDES[axis]] === 0) continue;
      // The cell diagonally across this edge is solid. The bridge's vertex leans into the empty cell that is faced.
      const point = this.#point;
      for (let other = 0; other < 3; other++) point[other] = this.cell[other] + 0.5;
      point[axis] += outwards * (0.5 + HAIR);
      point[across] += side * (0.5 - HAIR);
      apex = count;
      rim[count++] = this.#vertices.vertexAt(point[0], point[1], point[2]);
    }
    for (let step = 1; step < count - 1; step++) {
      this.#indices.push3(rim[apex], rim[(apex + step) % count], rim[(apex + step + 1) % count]);
      this.#facetOf.push(this.#paints.length);
    }
    for (let other = 0; other < 3; other++) this.#facets.push(other === axis ? outwards : 0);
    this.#facets.push(outwards * (this.cell[axis] + (face & 1)));
    this.#facets.push(FLAT_TOLERANCE);
    this.#paints.push(paint);
  }

  finish(): PaintedTriangles {
    const positions = this.#vertices.positions.view();
    const facetOf = new Int32Array(this.#facetOf.values.buffer, 0, this.triangleCount);
    const mesh = {
      positions,
      indices: this.#indices.view(),
      facets: this.#facets.view(),
      paints: this.#paints.view(),
      facetOf,
      smoothCount: 0,
    };
    const isUnshifted = (at: number): boolean =>
      positions[at] % 1 === 0 && positions[at + 1] % 1 === 0 && positions[at + 2] % 1 === 0;
    simplify(
      new Fan(mesh),
      new Uint8Array(this.#vertices.count).map((_, vertex) => (isUnshifted(3 * vertex) ? 1 : 0)),
    );
    return compact(mesh);
  }

  /** `bits` says which of the cell's corners it is, and `axis` which way the face looks. */
  #cornerVertex(cells: Uint16Array, at: number, bits: number, axis: number): number {
    const [x, y, z] = [bits & 1, (bits >> 1) & 1, bits >> 2];
    const lowest = at + (x - 1) * STRIDES[0] + (y - 1) * STRIDES[1] + (z - 1) * STRIDES[2];
    let configuration = 0;
    for (let other = 0; other < 8; other++) {
      const cell = lowest + (other & 1) * STRIDES[0] + ((other >> 1) & 1) * STRIDES[1] + (other >> 2) * STRIDES[2];
      if (cells[cell] !== 0) configuration |= 1 << other;
    }
    const shift = 3 * (EDGE_CODES * configuration + 3 * (7 & ~bits & ~(1 << axis)) + axis);
    const { cell } = this;
    const shifts = this.#shifts;
    return this.#vertices.vertexAt(
      cell[0] + x + shifts[shift],
      cell[1] + y + shifts[shift + 1],
      cell[2] + z + shifts[shift + 2],
    );
  }
}
