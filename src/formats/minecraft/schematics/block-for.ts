import type { VoxelMaterial } from '../../../voxel/world.ts';
import { appearanceOf, nearest } from '../../cells/appearance.ts';
import { formatState, parseState } from '../block-state.ts';
import { DYE_NAMES } from '../looks/colors.ts';
import { surfaceOf } from '../looks/look.ts';

const BLOCK_STATE = /^(?!legacy:)[a-z\d_.-]+:[a-z\d_./-]+(\[[\w=,]*\])?$/;

/** Plain cubes that neither fall, flow, melt nor wither. */
const BUILDING_BLOCKS = [
  ...['concrete', 'wool', 'terracotta', 'stained_glass'].flatMap((kind) => DYE_NAMES.map((dye) => `${dye}_${kind}`)),
  ...'oak spruce birch jungle acacia dark_oak crimson warped'.split(' ').map((wood) => `${wood}_planks`),
  ...`stone smooth_stone granite diorite deepslate blackstone dirt clay sandstone red_sandstone terracotta bricks
      snow_block packed_ice moss_block nether_bricks quartz_block end_stone purpur_block prismarine dark_prismarine
      iron_block gold_block diamond_block emerald_block lapis_block glass glowstone sea_lantern shroomlight
      verdant_froglight pearlescent_froglight`.split(/\s+/),
].map((name) => `minecraft:${name}`);

/** What the game has renamed. A file states one version, and the game upgrades nothing older than that. */
const RENAMED = new Map([
  ['minecraft:grass', 'minecraft:short_grass'],
  ['minecraft:grass_path', 'minecraft:dirt_path'],
  ['minecraft:sign', 'minecraft:oak_sign'],
  ['minecraft:wall_sign', 'minecraft:oak_wall_sign'],
]);

function upgraded(state: string): string {
  const { id, properties } = parseState(state);
  const text = formatState(RENAMED.get(id) ?? id, properties);
  if (!id.endsWith('_wall')) return text;
  return text.replace(
    /(north|east|south|west)=(true|false)/g,
    (_, side, joined) => `${side}=${joined === 'true' ? 'low' : 'none'}`,
  );
}

export const namesBlock = ({ name = '' }: VoxelMaterial): boolean => BLOCK_STATE.test(name);

/** Returns a function from a material to the block state that it names, or else to the block that looks most like it. */
export function blockChooser(): (material: VoxelMaterial) => string {
  const points = BUILDING_BLOCKS.map((block) => appearanceOf(surfaceOf(parseState(block)) ?? {}));
  return (material) => {
    if (material.name && namesBlock(material)) return upgraded(material.name);
    return material.invisible ? 'minecraft:barrier' : BUILDING_BLOCKS[nearest(appearanceOf(material), points)];
  };
}
