// A voxel world's outer faces as a closed manifold. Cubes alone are none where two touch only along an edge or at a
// corner, so each sheet that passes there gets its own vertex, a hair away from the others: cubes that share an edge
// are bridged, and those that share only a corner are parted.
import { hostDevice } from '../../device/cpu/host-device.ts';
import { perAxis, type Vec3 } from '../../math/vector.ts';
import { CHUNK_SIZE } from '../../voxel/world.ts';
import { GrowingArray } from '../growing-array.ts';
import { checkMeshSize, type PaintedTriangles } from '../mesh.ts';
import { edgeMiddle, loopsOf } from '../solid/cube-loops.ts';
import { VertexTable } from '../solid/vertex-table.ts';
import { BEND, BEND_AT, VERTEX_FLOATS, Vertex } from '../surface/vertices.ts';
import { tidy } from '../tidy/tidy.ts';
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
export function printableMesh(region: VoxelRegion, origin: Vec3, keepMaterials: boolean): Promise<PaintedTriangles> {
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
  /** Numbers each plane and paint that faces have, as (face, coordinate, paint). */
  readonly #facets = new VertexTable();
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
    const facet = this.#facets.vertexAt(face, this.cell[axis] + (face & 1), paint);
    for (let step = 1; step < count - 1; step++) {
      this.#indices.push3(rim[apex], rim[(apex + step) % count], rim[(apex + step + 1) % count]);
      this.#facetOf.push(facet);
    }
  }

  /** Simplifying takes each facet as one more vertex, which no triangle has. */
  finish(): Promise<PaintedTriangles> {
    const [positions, facets] = [this.#vertices.positions.view(), this.#facets.positions.view()];
    const { count } = this.#vertices;
    const floats = new Float32Array(VERTEX_FLOATS * (count + this.#facets.count));
    let extent = 0;
    for (let at = 0, vertex = 0; vertex < count; vertex++) {
      for (let axis = 0; axis < 3; axis++, at++) {
        floats[VERTEX_FLOATS * vertex + axis] = positions[at];
        extent = Math.max(extent, positions[at]);
        if (positions[at] % 1 !== 0) floats[VERTEX_FLOATS * vertex + BEND_AT] = BEND.TIGHT;
      }
    }
    const views = { floats, words: new Uint32Array(floats.buffer) };
    for (let facet = 0; facet < this.#facets.count; facet++) {
      const [face, coordinate, paint] = facets.subarray(3 * facet);
      const along = (length: number): Vec3 => perAxis((axis) => (axis === face >> 1 ? length : 0));
      Vertex.write(views, VERTEX_FLOATS * (count + facet), {
        position: along(coordinate),
        normal: along(face & 1 ? 1 : -1),
        paint,
      });
    }
    const facetOf = this.#facetOf.view().map((facet) => count + facet);
    return tidy(hostDevice(), { vertices: floats, indices: this.#indices.view(), facetOf, extent });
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
