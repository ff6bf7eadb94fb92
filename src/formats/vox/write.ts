// A scene as a MagicaVoxel file. Where a world came from one, that file is written back with what has changed.
import { shapesOf } from '../../accel/smooth-shapes.ts';
import { IsolithError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { findSurfaces } from '../../geometry/sdf/device/host-tapes.ts';
import type { VoxelWorld } from '../../geometry/voxel/world.ts';
import { sizeOf } from '../../math/bounds.ts';
import { ZERO } from '../../math/vector.ts';
import { lostInClear } from '../../mesh/scene/lost-in-clear.ts';
import { lostByResampling } from '../../mesh/scene/scene-to-voxels.ts';
import { materialCounts } from '../cells/census.ts';
import { lostInPlainCube } from '../cells/flat-color.ts';
import type { Writer } from '../common/format.ts';
import { EMPTY_MODEL } from './apply-edits.ts';
import { Base } from './base.ts';
import { Draft, NEW_FILE, transformNode } from './draft.ts';
import { encodeVoxFile, reachable } from './encode.ts';
import { PALETTE_SIZE } from './file.ts';
import {
  addObjects,
  boundsOf,
  layOut,
  moveIntoReach,
  objectsOf,
  shownLayerOf,
  type VoxObject,
  WORLD_REACH,
} from './objects.ts';
import { fitPalette } from './palette.ts';
import { compose, movedBy, NO_POSE, poseBounds, WORLD_FROM_FILE } from './pose.ts';

type Counts = Map<VoxelWorld, Map<number, number>>;

const sum = (counts: Iterable<number>): number => [...counts].reduce((total, count) => total + count, 0);

/** Takes invisible materials out of `counts`, and names what the materials have and a file's cannot. */
function dropFromMaterials(counts: Counts, base?: Base): string[] {
  const dropped = new Set<string>();
  for (const [world, ofWorld] of counts) {
    for (const index of ofWorld.keys()) {
      const { invisible, emission, emissionBoost = 1, metalness, transmission } = world.material(index);
      for (const noun of lostInPlainCube(world.material(index))) dropped.add(noun);
      // The file's models keep their cells, whatever becomes of its colours.
      if (invisible && world === base?.placed?.world && index <= PALETTE_SIZE) dropped.add('invisibility');
      else if (invisible && ofWorld.delete(index)) dropped.add('invisible voxels');
      if (emission && emissionBoost !== 1) dropped.add('emission boosts');
      if (emission && (metalness || transmission)) dropped.add('the metal or glass of glowing materials');
    }
  }
  return [...dropped];
}

/** Moves the objects into the editor's world, if they leave it. */
function moveInside(objects: readonly VoxObject[], warn: (message: string) => void) {
  const bounds = boundsOf(objects);
  const move = movedBy(objects.length > 0 ? moveIntoReach(bounds) : ZERO);
  const world = `MagicaVoxel's world, which reaches from -${WORLD_REACH} to ${WORLD_REACH - 1}`;
  if (move.offset.some(Boolean)) {
    warn(`The voxels were moved by (${compose(WORLD_FROM_FILE, move).offset.join(', ')}), into ${world}.`);
  }
  if (sizeOf(bounds).some((side) => side > 2 * WORLD_REACH)) {
    warn(`The voxels do not all fit ${world}. Give a crop or a resolution.`);
  }
  return move;
}

/** How many cells have each material, in each world that is written. */
function countMaterials(added: readonly VoxObject[], base?: Base): Counts {
  const worlds = [...new Set(added.map(({ world }) => world))];
  const cellCount = sum(worlds.map((world) => world.count)) + (base?.placed?.world.count ?? 0);
  if (4 * cellCount > LIMITS.fileBytes) {
    throw new IsolithError(`A .vox file cannot hold ${cellCount.toLocaleString('en')} voxels. Crop the world.`);
  }
  const counts: Counts = new Map(worlds.map((world) => [world, materialCounts(world)]));
  const own = base?.placed?.world;
  return own ? counts.set(own, new Map([...base.materialCounts(), ...(counts.get(own) ?? [])])) : counts;
}

export const writeVox: Writer = async ({ document, options, warn, signal }) => {
  await findSurfaces(shapesOf(document), signal);
  const layout = layOut(document, options);
  const base = Base.among(layout, options);
  const at = base ? layout.regions.indexOf(base.region) : layout.regions.length;
  const below = objectsOf(layout.regions.slice(0, at), layout);
  const above = objectsOf(layout.regions.slice(at + 1), { ...layout, addShapes: undefined });
  const added = [...below, ...(base?.loose ?? []), ...above];
  const all = base?.placed ? [...added, base.placed] : added;

  const counts = countMaterials(added, base);
  const dropped = dropFromMaterials(counts, base);
  const draft = base?.draft(added.length > 0) ?? new Draft(NEW_FILE).clearGraph();
  const fits = [...counts].find(([, ofWorld]) => [...ofWorld.keys()].every((index) => index <= PALETTE_SIZE));
  const own = base?.region.whole ?? fits?.[0];
  const { colorIndices, ...palette } = fitPalette(draft, counts, own);

  const move = base?.isInPlace ? NO_POSE : moveInside(all, warn);
  if (base?.placed) base.writeInto(draft, colorIndices.get(base.placed.world) as Uint8Array, move);
  const moved = added.map((object) => ({ ...object, pose: compose(move, object.pose) }));
  addObjects(draft, moved, below.length, colorIndices);
  // MagicaVoxel opens no file without a model.
  if (!base?.keepsGraph(added.length > 0) && reachable(draft).models.size === 0) {
    const empty = { ...transformNode(draft.addShape(draft.addModel(EMPTY_MODEL))), layer: shownLayerOf(draft) };
    draft.setChildren(0, [...draft.group(0).children, draft.add(empty)]);
  }
  const original = base?.source.original;
  const { bytes, modelCount } =
    original && draft.equals(original.file)
      ? { bytes: original.bytes.slice(), modelCount: draft.models.size }
      : encodeVoxFile(draft, original?.file ?? NEW_FILE);

  if (base && layout.addShapes) dropped.push('shapes (they became voxels)');
  if (base) dropped.push(...lostByResampling(layout.regions));
  if (base && !layout.keepsSpace) dropped.push('position and scale');
  if (base) dropped.push(...base.lostMotion(document, layout));
  if (layout.hidesShapes) dropped.push('hidden shapes');
  dropped.push(...lostInClear(document));
  const shown = all.filter(({ hidden }) => !hidden);
  const countOf = (world: VoxelWorld): number =>
    world === base?.placed?.world ? world.count : sum(counts.get(world)?.values() ?? []);
  const voxels = sum(shown.map(({ world }) => countOf(world)));
  const size = sizeOf(poseBounds(WORLD_FROM_FILE, boundsOf(shown))).map((side) => Math.max(side, 0));
  return {
    bytes,
    dropped: [...dropped, ...palette.dropped],
    sources: base?.lostBySource(layout),
    report: { voxels, size, models: modelCount, colors: palette.colorCount },
  };
};
