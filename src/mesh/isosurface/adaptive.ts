// Adapts an octree to a field. Leaves first split until none hides a feature (leaves.wgsl). Then the patches around sharp
// edges are meshed and measured, and the leaves of each triangle that strays too far split again. Only then is the
// whole surface meshed. Lengths are in the grid's cells.
import { splat } from '../../math/vector.ts';
import { GrowingArray } from '../growing-array.ts';
import { checkMeshSize } from '../mesh.ts';
import { CURVATURE, CURVATURE_AT, VERTEX_FLOATS } from '../surface-vertex.ts';
import { type Contour, dualMarchingCubes, type Patch, WHOLE } from './dual-marching-cubes.ts';
import { DEVIATION, DEVIATION_WORDS, LEAF, MENDABLE_EXCESS, SEGMENT_WORDS } from './kernel-io.ts';
import type { MaterialLabeller } from './material-labels.ts';
import { Octree } from './octree.ts';
import { findPinholes } from './pinholes.ts';
import type { Sampler } from './sampler.ts';
import { emptySurface, type SharpSurface, sharpen } from './sharpen.ts';
import { dropSmallComponents } from './small-components.ts';

/** The root reaches well past a grid of 256 cells on every side, and its nodes line up with the pruned tree's cells. */
const ROOT = { centre: splat(127.5), side: 512 };
const MOST_PASSES = 8;
/** How many times smaller one pass may ask leaves to be. Less often suffices, once a missed edge is found. */
const MOST_REFINEMENT = 3.5;
/** The two faces of a sheet may each stray by this share of its thickness, and so never cross. */
const SHEET_SHARE = 0.25;
/** Splitting triangles mends a sharp edge less well than a face, so there the leaves meet this share of the tolerance. */
const EDGE_SHARE = 0.7;
/** The patches of all passes may have this many triangles. A fractal has sharp edges everywhere. */
const MOST_PATCH_TRIANGLES = 2 ** 22;
/**
 * With each level, the rough leaves on wires and edges double, and those on a fractal grow fourfold or more. Once those
 * are this share of the budget, the levels to come cannot fit it.
 */
const FRACTAL = { growth: 3.2, share: 1 / 128 };

/** With more pinholes than this, the surface is porous or rough, and meshing it again would only take time. */
const PINHOLES = { attempts: 4, most: 64 };
/** Nodes that are classified between looks at the budget. */
const SLICE = 2 ** 17;
/** So many nodes that are smaller than a cell repay one more level of the pruned tree, which about halves their tapes. */
const WORTH_FINER_TAPES = 2 ** 17;

export interface Budget {
  /** The octree stops growing at this many nodes that are smaller than a cell. */
  readonly fineNodes: number;
  /** It is given up at this many rough leaves that are larger than a cell. */
  readonly coarseRoughLeaves: number;
}

export interface AdaptedSurface extends SharpSurface {
  /** Whether the octree had no room for all of the detail. */
  readonly isCutShort?: boolean;
}

export class AdaptiveMesher {
  readonly #octree = new Octree(ROOT.centre, ROOT.side);
  /** Leaves that were found too large, with the side that will do. Their descendants near the surface split to that. */
  readonly #requests = new Map<number, number>();
  readonly #sideOfBlock = new GrowingArray(Float32Array);
  #fineNodes = 0;
  #hasFinerTapes = false;

  constructor(
    private readonly sampler: Sampler,
    private readonly budget: Budget,
    private readonly labeller?: MaterialLabeller,
  ) {
    this.#sideOfBlock.append([Infinity, Infinity]);
  }

  /**
   * Undefined if the surface is rough all over even at the size of a cell, so that adapting gains nothing. `progress`
   * gets the share of the work that is done.
   */
  async run(progress: (fraction: number) => void): Promise<AdaptedSurface | undefined> {
    const octree = this.#octree;
    if (!(await this.#grow(ROOT.side / 2))) return undefined;
    const isCutShort = this.#isFull;
    progress(0.3);
    let patch: Patch = { flags: LEAF.CREASED, firstNode: octree.size };
    for (let pass = 1, work = 0; pass <= MOST_PASSES && work < MOST_PATCH_TRIANGLES && !this.#isFull; pass++) {
      const known = octree.size;
      const contour = await dualMarchingCubes(octree, this.sampler, patch);
      const surface = await this.#surfaceOf(contour, false);
      work += surface.indices.length / 3;
      await this.#splitWhereWrong(surface, contour.pairs, pass);
      if (octree.size === known) break;
      await this.#grow(0);
      patch = { flags: 0, firstNode: known };
      progress(0.6 - 0.3 / (pass + 1));
    }
    const contour = await this.#contourWhole();
    const surface = await this.#surfaceOf(contour, true);
    this.#prepareToSimplify(surface, contour.pairs);
    return { ...surface, isCutShort };
  }

  get #isFull(): boolean {
    return this.#fineNodes > this.budget.fineNodes;
  }

  /** A pinhole comes of where the samples happen to lie, so smaller leaves are most unlikely to have it too. */
  async #contourWhole(): Promise<Contour> {
    const octree = this.#octree;
    for (let attempt = 1; ; attempt++) {
      const contour = await dualMarchingCubes(octree, this.sampler, WHOLE);
      if (attempt === PINHOLES.attempts || this.#isFull) return contour;
      const { pairs, indices } = contour;
      const flags = octree.flags.values;
      const isAcute = (vertex: number): boolean =>
        ((flags[pairs[2 * vertex]] | flags[pairs[2 * vertex + 1]]) & LEAF.ACUTE) !== 0;
      const pinholes = findPinholes(indices.view(), pairs.length / 2, isAcute);
      const leaves = pinholes.flat().flatMap((vertex) => [pairs[2 * vertex], pairs[2 * vertex + 1]]);
      if (leaves.length === 0 || pinholes.length > PINHOLES.most) return contour;
      this.#split(leaves);
      await this.#grow(0);
    }
  }

  async #surfaceOf({ pairs, indices }: Contour, isWhole: boolean): Promise<SharpSurface> {
    const { sampler } = this;
    const labeller = isWhole ? this.labeller : undefined;
    checkMeshSize(indices.length / 3);
    const surface = emptySurface(indices, pairs.length / 2);
    await sampler.addVertices('placeOnSegments', this.#segmentsOf(pairs), surface, labeller);
    if (isWhole) dropSmallComponents(surface, sampler.accuracy.finest);
    return sharpen(sampler, surface, labeller);
  }

  /**
   * Classifies the new nodes, and splits them, a level at a time. `side` is that of the first level, or 0 if they are
   * of many sizes. False if it has given up.
   */
  async #grow(side: number): Promise<boolean> {
    const octree = this.#octree;
    const sides = this.#sideOfBlock;
    const { fineNodes, coarseRoughLeaves } = this.budget;
    for (let rough = Infinity; octree.flags.length < octree.size; side /= 2) {
      while (8 * sides.length < octree.size) {
        const parent = octree.parentOf(8 * sides.length);
        sides.push(Math.min(sides.values[parent >> 3], this.#requests.get(parent) ?? Infinity));
      }
      if (!this.#hasFinerTapes && this.#fineNodes > WORTH_FINER_TAPES) {
        this.#hasFinerTapes = true;
        await this.sampler.prune(1);
      }
      const mostRough = side > 1 ? coarseRoughLeaves : Math.max(FRACTAL.share * fineNodes, FRACTAL.growth * rough);
      const wanted: number[] = [];
      rough = 0;
      for (let node = octree.flags.length; node < octree.size; node++) {
        if (node === octree.flags.length) {
          await this.sampler.classifyLeaves(octree, Math.min(node + SLICE, octree.size), this.labeller !== undefined);
        }
        const flags = octree.flags.values[node];
        if (flags & LEAF.ROUGH && ++rough > mostRough && side >= 1) return false;
        if (flags & LEAF.SPLITS || (flags & LEAF.NEAR && octree.sideOf(node) > sides.values[node >> 3]))
          wanted.push(node);
      }
      if (side <= 1 && rough > mostRough) this.#fineNodes = Infinity;
      this.#split(wanted);
    }
    return true;
  }

  /** Of the leaves within a cell, this splits all or none, so that detail stays even. */
  #split(leaves: readonly number[]): void {
    const octree = this.#octree;
    this.#fineNodes += 8 * leaves.reduce((count, leaf) => count + Number(octree.sideOf(leaf) <= 1), 0);
    for (const leaf of leaves) if (!this.#isFull || octree.sideOf(leaf) > 1) octree.split(leaf);
  }

  #segmentsOf(pairs: Uint32Array): Float32Array {
    const octree = this.#octree;
    const samples = octree.samples.values;
    const words = new Float32Array((SEGMENT_WORDS * pairs.length) / 2);
    for (let end = 0, at = 0; end < pairs.length; end++) {
      for (let axis = 0; axis < 3; axis++) words[at++] = samples[4 * pairs[end] + axis];
      if (end & 1) words[at++] = Math.min(octree.sideOf(pairs[end - 1]), octree.sideOf(pairs[end]));
    }
    return words;
  }

  /** The thickness of the sheet that a vertex lies on, or Infinity. */
  #thicknessAt(pairs: Uint32Array, vertex: number): number {
    if (2 * vertex >= pairs.length) return Infinity;
    const samples = this.#octree.samples.values;
    return Math.min(samples[4 * pairs[2 * vertex] + 3] || Infinity, samples[4 * pairs[2 * vertex + 1] + 3] || Infinity);
  }

  #toleranceAt(pairs: Uint32Array, vertex: number): number {
    const { tolerance, finest } = this.sampler.accuracy;
    return Math.min(EDGE_SHARE * tolerance, SHEET_SHARE * Math.max(this.#thicknessAt(pairs, vertex), finest));
  }

  async #splitWhereWrong(surface: SharpSurface, pairs: Uint32Array, pass: number): Promise<void> {
    const [vertices, indices] = [surface.vertices.view(), surface.indices.view()];
    const deviations = await this.sampler.measure('measureTriangles', vertices, VERTEX_FLOATS, indices);
    this.#requests.clear();
    for (let triangle = 0; 3 * triangle < indices.length; triangle++) {
      const error = deviations[DEVIATION_WORDS * triangle + DEVIATION.ERROR];
      const excess = error / this.#toleranceAt(pairs, indices[3 * triangle]);
      if (!(excess > 1)) continue;
      const corners = indices.subarray(3 * triangle, 3 * triangle + 3);
      const isSmooth = corners.every(
        (vertex) => 2 * vertex < pairs.length && error < SHEET_SHARE * this.#thicknessAt(pairs, vertex),
      );
      if (isSmooth && excess < MENDABLE_EXCESS) continue;
      const leaves: number[] = [];
      for (const vertex of corners) {
        if (2 * vertex < pairs.length) leaves.push(pairs[2 * vertex], pairs[2 * vertex + 1]);
        else leaves.push(this.#octree.leafAt(vertices.subarray(VERTEX_FLOATS * vertex)));
      }
      // On a curve, the error falls with the square of the side. What outlasts a pass is at a corner, where it does not.
      this.#request(leaves, Math.min(MOST_REFINEMENT, pass === 1 ? Math.sqrt(excess) : excess));
    }
    this.#split([...this.#requests.keys()]);
  }

  /** Asks for smaller leaves, by about this factor. */
  #request(leaves: readonly number[], factor: number): void {
    const octree = this.#octree;
    const largest = Math.max(...leaves.map((leaf) => octree.sideOf(leaf)));
    const side = Math.max((0.9 * largest) / factor, 2 * this.sampler.accuracy.tolerance);
    for (const leaf of leaves) {
      if (octree.sideOf(leaf) > side) this.#requests.set(leaf, Math.min(side, this.#requests.get(leaf) ?? Infinity));
    }
  }

  /** The tolerance now says how much may go, however tight a curve is, and a sheet is held to its thickness. */
  #prepareToSimplify({ vertices, scales }: SharpSurface, pairs: Uint32Array): void {
    for (let vertex = 0; vertex < scales.length; vertex++) {
      const at = VERTEX_FLOATS * vertex + CURVATURE_AT;
      if (vertices.values[at] === CURVATURE.HIGH) vertices.values[at] = CURVATURE.LOW;
      scales.values[vertex] = Math.min(scales.values[vertex], this.#thicknessAt(pairs, vertex));
    }
  }
}
