// The numbered blocks of Minecraft 1.12 and before, as today's block states.
import { DYE_NAMES } from '../looks/colors.ts';

/** Turns the four data bits into a name and properties. */
type Decode = (data: number) => [name: string, properties?: Record<string, unknown>];

const words = (text: string): string[] => text.trim().split(/\s+/);
const pick = (names: string, index: number): string => words(names)[index] ?? words(names)[0];

const DYES = DYE_NAMES.join(' ');
const WOODS = 'oak spruce birch jungle acacia dark_oak';
const SLABS = 'smooth_stone sandstone petrified_oak cobblestone brick stone_brick nether_brick quartz';
const SEAMLESS: Record<number, string> = { 8: 'smooth_stone', 9: 'smooth_sandstone', 15: 'smooth_quartz' };
const SIX_WAYS = 'down up north south west east';
const WALL_WAYS = 'north north north south west east';
const COMPASS = 'south west north east';
const RAILS = `north_south east_west ascending_east ascending_west ascending_north ascending_south
  south_east south_west north_west north_east`;

/** Names by id, sixteen to a row. Those that the rules below replace are only there to hold their place. */
const NAMES = words(`
  air stone grass_block dirt cobblestone planks sapling bedrock water water lava lava sand gravel gold_ore iron_ore
  coal_ore log leaves sponge glass lapis_ore lapis_block dispenser sandstone note_block red_bed powered_rail
    detector_rail sticky_piston cobweb tall_grass
  dead_bush piston piston_head wool moving_piston dandelion poppy brown_mushroom red_mushroom gold_block iron_block
    double_slab slab bricks tnt bookshelf
  mossy_cobblestone obsidian torch fire spawner oak_stairs chest redstone_wire diamond_ore diamond_block crafting_table
    wheat farmland furnace furnace oak_sign
  oak_door ladder rail cobblestone_stairs oak_wall_sign lever stone_pressure_plate iron_door oak_pressure_plate
    redstone_ore redstone_ore redstone_torch redstone_torch stone_button snow ice
  snow_block cactus clay sugar_cane jukebox oak_fence carved_pumpkin netherrack soul_sand glowstone nether_portal
    jack_o_lantern cake repeater repeater stained_glass
  oak_trapdoor infested_stone stone_bricks brown_mushroom_block red_mushroom_block iron_bars glass_pane melon
    pumpkin_stem melon_stem vine oak_fence_gate brick_stairs stone_brick_stairs mycelium lily_pad
  nether_bricks nether_brick_fence nether_brick_stairs nether_wart enchanting_table brewing_stand cauldron end_portal
    end_portal_frame end_stone dragon_egg redstone_lamp redstone_lamp double_slab slab cocoa
  sandstone_stairs emerald_ore ender_chest tripwire_hook tripwire emerald_block spruce_stairs birch_stairs
    jungle_stairs command_block beacon cobblestone_wall flower_pot carrots potatoes oak_button
  skeleton_skull anvil trapped_chest light_weighted_pressure_plate heavy_weighted_pressure_plate comparator comparator
    daylight_detector redstone_block nether_quartz_ore hopper quartz_block quartz_stairs activator_rail dropper terracotta
  stained_glass_pane leaves log acacia_stairs dark_oak_stairs slime_block barrier iron_trapdoor prismarine sea_lantern
    hay_block carpet terracotta coal_block packed_ice sunflower
  white_banner white_wall_banner daylight_detector red_sandstone red_sandstone_stairs double_slab slab spruce_fence_gate
    birch_fence_gate jungle_fence_gate dark_oak_fence_gate acacia_fence_gate spruce_fence birch_fence jungle_fence
    dark_oak_fence
  acacia_fence spruce_door birch_door jungle_door acacia_door dark_oak_door end_rod chorus_plant chorus_flower
    purpur_block purpur_pillar purpur_stairs double_slab slab end_stone_bricks beetroots
  dirt_path end_gateway repeating_command_block chain_command_block frosted_ice magma_block nether_wart_block
    red_nether_bricks bone_block structure_void observer ${DYE_NAMES.map((dye) => `${dye}_shulker_box`).join(' ')}
  ${DYE_NAMES.map((dye) => `${dye}_glazed_terracotta`).join(' ')} concrete concrete_powder - - structure_block`);

const oneOf =
  (names: string, suffix = '', mask = 15): Decode =>
  (data) => [pick(names, data & mask) + suffix];

const slab =
  (kinds: string, isDouble: boolean): Decode =>
  (data) => [`${pick(kinds, data & 7)}_slab`, { type: isDouble ? 'double' : data & 8 ? 'top' : 'bottom' }];

const log =
  (woods: string): Decode =>
  (data) => [`${pick(woods, data & 3)}_${data >= 12 ? 'wood' : 'log'}`, { axis: pick('y x z', data >> 2) }];

const torch =
  (kind: string, properties = {}): Decode =>
  (data) =>
    data >= 1 && data <= 4
      ? [`${kind}wall_torch`, { ...properties, facing: pick('east west south north', data - 1) }]
      : [`${kind}torch`, properties];

const mushroom =
  (cap: string): Decode =>
  (data) => [data === 10 || data === 15 ? 'mushroom_stem' : cap];

/** Ids whose data chooses the block. */
const BY_ID: Record<number, Decode> = {
  1: oneOf('stone granite polished_granite diorite polished_diorite andesite polished_andesite'),
  3: oneOf('dirt coarse_dirt podzol'),
  5: oneOf(WOODS, '_planks'),
  6: oneOf(WOODS, '_sapling', 7),
  12: oneOf('sand red_sand'),
  17: log(WOODS),
  18: oneOf(WOODS, '_leaves', 3),
  19: oneOf('sponge wet_sponge'),
  24: oneOf('sandstone chiseled_sandstone cut_sandstone'),
  31: oneOf('dead_bush short_grass fern'),
  35: oneOf(DYES, '_wool'),
  38: oneOf('poppy blue_orchid allium azure_bluet red_tulip orange_tulip white_tulip pink_tulip oxeye_daisy'),
  43: (data) => (data in SEAMLESS ? [SEAMLESS[data]] : slab(SLABS, true)(data)),
  44: slab(SLABS, false),
  50: torch(''),
  75: torch('redstone_', { lit: false }),
  76: torch('redstone_', { lit: true }),
  95: oneOf(DYES, '_stained_glass'),
  97: (data) => [
    `infested_${pick('stone cobblestone stone_bricks mossy_stone_bricks cracked_stone_bricks chiseled_stone_bricks', data)}`,
  ],
  98: oneOf('stone mossy_stone cracked_stone chiseled_stone', '_bricks'),
  99: mushroom('brown_mushroom_block'),
  100: mushroom('red_mushroom_block'),
  124: () => ['redstone_lamp', { lit: true }],
  125: slab(WOODS, true),
  126: slab(WOODS, false),
  139: oneOf('cobblestone mossy_cobblestone', '_wall'),
  144: (data) => ((data & 7) > 1 ? ['skeleton_wall_skull', { facing: pick(WALL_WAYS, data & 7) }] : ['skeleton_skull']),
  145: (data) => [pick('anvil chipped_anvil damaged_anvil', data >> 2), { facing: pick(COMPASS, data & 3) }],
  155: oneOf('quartz_block chiseled_quartz_block quartz_pillar quartz_pillar quartz_pillar'),
  159: oneOf(DYES, '_terracotta'),
  160: oneOf(DYES, '_stained_glass_pane'),
  161: oneOf('acacia dark_oak', '_leaves', 3),
  162: log('acacia dark_oak'),
  168: oneOf('prismarine prismarine_bricks dark_prismarine'),
  171: oneOf(DYES, '_carpet'),
  175: (data) =>
    data & 8
      ? ['double_plant']
      : [pick('sunflower lilac tall_grass large_fern rose_bush peony', data), { half: 'lower' }],
  179: oneOf('red_sandstone chiseled_red_sandstone cut_red_sandstone'),
  181: (data) => (data & 8 ? ['smooth_red_sandstone'] : slab('red_sandstone', true)(data)),
  182: slab('red_sandstone', false),
  204: slab('purpur', true),
  205: slab('purpur', false),
  251: oneOf(DYES, '_concrete'),
  252: oneOf(DYES, '_concrete_powder'),
};

const mounting = (data: number, isLever: boolean) =>
  data >= 1 && data <= 4
    ? { face: 'wall', facing: pick('east west south north', data - 1) }
    : { face: data === 5 || (isLever && data === 6) ? 'floor' : 'ceiling', facing: 'north' };

/** Names whose data gives properties. The first pattern that matches counts. */
const BY_NAME: [RegExp, (data: number) => ReturnType<Decode>[1]][] = [
  [/_stairs$/, (data) => ({ facing: pick('east west south north', data & 3), half: data & 4 ? 'top' : 'bottom' })],
  [
    /_door$/,
    (data) =>
      data & 8
        ? { half: 'upper', hinge: data & 1 ? 'right' : 'left' }
        : { half: 'lower', facing: pick('east south west north', data & 3), open: (data & 4) > 0 },
  ],
  [
    /_trapdoor$/,
    (data) => ({
      facing: pick('north south west east', data & 3),
      open: (data & 4) > 0,
      half: data & 8 ? 'top' : 'bottom',
    }),
  ],
  [/_fence_gate$/, (data) => ({ facing: pick(COMPASS, data & 3), open: (data & 4) > 0 })],
  [/_bed$/, (data) => ({ facing: pick(COMPASS, data & 3), part: data & 8 ? 'head' : 'foot' })],
  [/_button$/, (data) => mounting(data & 7, false)],
  [/^lever$/, (data) => mounting(data & 7, true)],
  [/^(sticky_)?piston$/, (data) => ({ facing: pick(SIX_WAYS, data & 7), extended: (data & 8) > 0 })],
  [/^(piston_head|dispenser|dropper|observer|hopper|end_rod)$/, (data) => ({ facing: pick(SIX_WAYS, data & 7) })],
  [/_wall_(sign|banner)$|chest$|^(ladder|furnace)$/, (data) => ({ facing: pick(WALL_WAYS, data & 7) })],
  [
    /^(repeater|comparator|tripwire_hook|carved_pumpkin|jack_o_lantern)$|glazed/,
    (data) => ({ facing: pick(COMPASS, data & 3) }),
  ],
  [/_(sign|banner)$/, (rotation) => ({ rotation })],
  [/^rail$/, (data) => ({ shape: pick(RAILS, data) })],
  [/_rail$/, (data) => ({ shape: pick(RAILS, data & 7) })],
  [/^vine$/, (data) => Object.fromEntries(words(COMPASS).map((side, bit) => [side, (data & (1 << bit)) > 0]))],
  [/^snow$/, (data) => ({ layers: (data & 7) + 1 })],
  [/^(water|lava)$/, (level) => ({ level })],
  [/^(wheat|carrots|potatoes|beetroots|nether_wart)$|_stem$/, (data) => ({ age: data & 7 })],
  [/^nether_portal$/, (data) => ({ axis: data === 2 ? 'z' : 'x' })],
];

/** Undefined for an id that the game never had. */
export function decodeLegacy(id: number, data: number): ReturnType<Decode> | undefined {
  const name = NAMES[id];
  if (name === undefined || name === '-') return undefined;
  return BY_ID[id]?.(data) ?? [name, BY_NAME.find(([pattern]) => pattern.test(name))?.[1](data)];
}
