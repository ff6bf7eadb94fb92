import type { Material } from '../../material/material.ts';
import { clamp, perAxis, type Vec3 } from '../../math/vector.ts';
import { indexInChunk } from '../../voxel/storage/layout.ts';
import type { Grid } from '../grid.ts';
import { forEachCrossing, forEachTriangle, newCrossing, pointOnTriangle } from './crossings.ts';
import type { Interior } from './interior.ts';
import type { Model, ModelPart } from './model.ts';
import type { ModelPalette } from './model-palette.ts';
import { CUT_OUT, type SurfaceColor, surfaceColorOf } from './surface-color.ts';

export const CHUNK = 16;
/** A face that lies between two cells goes to the one behind it. */
const INWARDS = 1e-3;
/** Keeps the samples on an edge off a texture's seam. */
const INSET = 1e-4;

/** Cells by chunk, in the layout that a world takes. Only chunks that the surface touches are held. */
export class SurfaceChunks {
  readonly counts: Vec3;
  readonly cells: (Uint16Array | undefined)[];

  constructor({ size }: Grid) {
    this.counts = perAxis((axis) => Math.ceil(size[axis] / CHUNK));
    this.cells = new Array(this.counts[0] * this.counts[1] * this.counts[2]);
  }

  indexOf(cx: number, cy: number, cz: number): number {
    return cx + this.counts[0] * (cz + this.counts[2] * cy);
  }

  chunkAt(x: number, y: number, z: number): Uint16Array {
    const index = this.indexOf(x >> 4, y >> 4, z >> 4);
    this.cells[index] ??= new Uint16Array(CHUNK ** 3);
    return this.cells[index];
  }
}

/** Colours the cells at a model's surface. With an interior, those are its outermost cells wherever it has any. */
export function paintSurface(model: Model, grid: Grid, palette: ModelPalette, interior?: Interior): SurfaceChunks {
  const chunks = new SurfaceChunks(grid);
  const longest = grid.size.indexOf(Math.max(...grid.size));
  const crossing = newCrossing();
  const cell = new Int32Array(3);
  const point = new Float64Array(3);
  const nudge = new Float64Array(3);
  let current: ModelPart | undefined;
  let colorAt: SurfaceColor;
  let material: Material;
  let triangle = 0;

  const place = (axis: number, coordinate: number): void => {
    point[axis] = coordinate;
    cell[axis] = clamp(Math.floor(coordinate), 0, grid.size[axis] - 1);
  };
  const insideAt = (axis: number, step: number): boolean =>
    interior?.contains(
      cell[0] + (axis === 0 ? step : 0),
      cell[1] + (axis === 1 ? step : 0),
      cell[2] + (axis === 2 ? step : 0),
    ) ?? false;
  const besideInside = (axis: number): boolean => insideAt(axis, -1) || insideAt(axis, 1);
  const isTip = (): boolean => !besideInside((longest + 1) % 3) && !besideInside((longest + 2) % 3);

  /** Whether none of the eight centres around the point that was last placed is inside. */
  function isDetached(): boolean {
    if (insideAt(0, 0)) return false;
    for (let corner = 0; corner < 8; corner++) {
      const x = Math.floor(point[0] - 0.5) + (corner & 1);
      const y = Math.floor(point[1] - 0.5) + ((corner >> 1) & 1);
      if (interior?.contains(x, y, Math.floor(point[2] - 0.5) + (corner >> 2))) return false;
    }
    return true;
  }

  function paint(second: number, third: number, overwrite: boolean): void {
    const color = colorAt(triangle, second, third);
    if (color === CUT_OUT) return;
    const cells = chunks.chunkAt(cell[0], cell[1], cell[2]);
    const at = indexInChunk(cell[0], cell[1], cell[2]);
    if (overwrite || cells[at] === 0) cells[at] = palette.indexOf(material, color);
  }

  function paintCrossing(): void {
    const { axis, depth, direction } = crossing;
    place((axis + 1) % 3, crossing.u);
    place((axis + 2) % 3, crossing.v);
    place(axis, depth + INWARDS * direction);
    let shows = true;
    if (interior) {
      const towardsCrossing = depth < cell[axis] + 0.5 ? -1 : 1;
      const [here, there] = [insideAt(axis, 0), insideAt(axis, towardsCrossing)];
      if (there && !here) cell[axis] += towardsCrossing;
      shows = !(here && there);
    }
    paint(crossing.second, crossing.third, shows);
  }

  /** Moves to the cell on an edge, a little towards the triangle's centre, and paints it if `shouldPaint` agrees. */
  function visitEdge(corners: Float64Array, from: number, along: number, shouldPaint: () => boolean): boolean {
    const to = (from + 1) % 3;
    const second = (1 - 3 * INSET) * (from === 1 ? 1 - along : to === 1 ? along : 0) + INSET;
    const third = (1 - 3 * INSET) * (from === 2 ? 1 - along : to === 2 ? along : 0) + INSET;
    for (let axis = 0; axis < 3; axis++) place(axis, pointOnTriangle(corners, axis, second, third) + nudge[axis]);
    const paints = shouldPaint();
    if (paints) paint(second, third, false);
    return paints;
  }

  /** Wires and tips can pass between all the lines, but their triangles' edges still lead through cells. */
  function paintEdge(corners: Float64Array, from: number): void {
    let steps = 1;
    for (let axis = 0; axis < 3; axis++) {
      steps = Math.max(steps, Math.ceil(Math.abs(corners[3 * ((from + 1) % 3) + axis] - corners[3 * from + axis])));
    }
    for (let step = 0, wasDetached = false; step <= steps; step++) {
      const detached = visitEdge(corners, from, step / steps, isDetached);
      // The cell between a wire and the solid joins them.
      if (step > 0 && detached !== wasDetached)
        visitEdge(corners, from, (detached ? step - 1 : step) / steps, () => true);
      wasDetached = detached;
    }
    const reach = corners[3 * from + longest];
    if (reach < INWARDS || reach > grid.size[longest] - INWARDS) visitEdge(corners, from, 0, isTip);
  }

  forEachTriangle(model, grid, (corners, part, index) => {
    if (part !== current) [current, colorAt, material] = [part, surfaceColorOf(part), part.material];
    triangle = index;
    for (let axis = 0; axis < 3; axis++) {
      const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
      const normal =
        (corners[3 + u] - corners[u]) * (corners[6 + v] - corners[v]) -
        (corners[6 + u] - corners[u]) * (corners[3 + v] - corners[v]);
      nudge[axis] = -INWARDS * Math.sign(normal);
    }
    forEachCrossing(corners, crossing, paintCrossing);
    for (let from = 0; from < 3; from++) paintEdge(corners, from);
  });
  return chunks;
}
