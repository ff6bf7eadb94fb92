// What the writers of Minecraft files tell of their work.
import { isBlockState } from '../../../geometry/voxel/block-state.ts';
import { Orientation } from '../../../geometry/voxel/edit/orientation.ts';
import { turnState } from '../../../geometry/voxel/edit/turn-state.ts';
import type { WorldSource } from '../../../geometry/voxel/source.ts';
import { sizeOf } from '../../../math/bounds.ts';
import { lostInClear } from '../../../mesh/scene/lost-in-clear.ts';
import { type GridRegion, lostByResampling } from '../../../mesh/scene/scene-to-voxels.ts';
import { materialCounts } from '../../cells/census.ts';
import type { WriteRequest, WriterResult } from '../../common/format.ts';
import { StateTable } from '../blocks/block-state.ts';
import type { Assembly } from './assembly.ts';
import { type Build, minecraftSourceOf, versionOf } from './build.ts';
import { counted, entryNouns } from './contents.ts';

const NAMES_LISTED = 5;

/** Whether a region has blocks that the game cannot turn as it is turned, such as a door on its side. */
function hasUnturnedBlocks({ whole, cellsFromObject }: GridRegion): boolean {
  const orientation = new Orientation(cellsFromObject);
  if (orientation.keepsUp) return false;
  const names = [...materialCounts(whole).keys()].map((index) => whole.material(index).name ?? '');
  return names.some((name) => isBlockState(name) && !turnState(name, orientation).isExact);
}

const UNTURNED = 'directions of blocks that cannot be tipped over';

/** What each Minecraft source has lost. One that is in the scene twice has lost what either object has. */
function lossesOf({ regions, builds, version, original }: Assembly, unkeptOf: (build: Build) => readonly string[]) {
  const losses = new Map<WorldSource, string[]>();
  for (const region of regions) {
    const [source, build] = [
      minecraftSourceOf(region),
      builds.find(({ instanceId }) => instanceId === region.instanceId),
    ];
    if (!source) continue;
    const lost = build
      ? [...build.lost, ...unkeptOf(build)]
      : [...(region.keepsCells ? [] : ['own cells, which were resampled']), ...source.extras()];
    if (hasUnturnedBlocks(region)) lost.push(UNTURNED);
    if (build && source !== builds[0].source) lost.push(...build.contents.inHeader);
    const isRestamped = build && build !== original && !source.notes.isOld && versionOf(source, build) !== version;
    if (isRestamped && entryNouns(build.contents).length > 0)
      lost.push('data version, by which the game upgrades its entities');
    losses.set(source, [...new Set([...(losses.get(source) ?? []), ...lost])]);
  }
  return losses;
}

function listed(names: readonly string[]): string {
  const distinct = [...new Set(names)];
  const more = distinct.length > NAMES_LISTED ? ` and ${distinct.length - NAMES_LISTED} more` : '';
  return distinct.slice(0, NAMES_LISTED).join(', ') + more;
}

export function warnOfChanges({ warn }: WriteRequest, { recoloured, tooNew }: Assembly, removed: number): void {
  if (recoloured.length > 0) {
    warn(
      `A recoloured block is written as the nearest block: ${listed(recoloured.map((pair) => pair.join(' became ')))}.`,
    );
  }
  if (tooNew.length > 0) warn(`These need a newer Minecraft than the file is marked for: ${listed(tooNew)}.`);
  if (removed > 0) warn(`${counted(removed, 'block entity')} went with blocks that were erased or replaced.`);
}

interface Writing {
  /** How many block entities went with their blocks. */
  readonly removed: number;
  /** What the file has no place for of a build, as nouns. */
  unkeptOf(build: Build): readonly string[];
}

/** Warns of what changed. Call it once the entities have been carried. */
export function outcomeOf(request: WriteRequest, assembly: Assembly, { removed, unkeptOf }: Writing) {
  const { world, states, box, regions, builds, hasPlainColours, pasted, version } = assembly;
  const others = regions.filter((region) => !minecraftSourceOf(region));
  warnOfChanges(request, assembly, removed);
  const dropped = [
    ...(hasPlainColours ? ['exact colours (each became the nearest block)'] : []),
    ...(others.some(hasUnturnedBlocks) ? [UNTURNED] : []),
    ...(pasted.some(({ dataVersion }) => dataVersion !== version) ? ['the data version of pasted block entities'] : []),
    ...(builds.length > 0 ? lostByResampling(others) : []),
    ...lostInClear(request.document),
  ];
  const table = new StateTable();
  for (const state of states.values()) table.numberOf(state);
  const report = { voxels: world.count, size: sizeOf(box), blocks: table.states.length - 1 };
  return { dropped, report, sources: lossesOf(assembly, unkeptOf) } satisfies Partial<WriterResult>;
}
