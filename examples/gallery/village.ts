// A snowy village on a canal, at night. It is all voxels, and its glowing cells are what lights the streets.
import { type Material, Scene, type Vec3, VoxelWorld } from 'isolith';

const world = new VoxelWorld();
const matt = (...colors: string[]): number[] => colors.map((color) => world.addMaterial({ color, roughness: 0.9 }));
const one = (material: Material): number[] => [world.addMaterial(material)];

const AIR = [0];
const SNOW = matt('#e9eef7', '#dfe7f3');
const STONE = matt('#77747a', '#8a8583', '#67666e');
const COBBLES = matt('#8f8580', '#7a7270', '#a39a94', '#cfd3dc');
const TIMBER = matt('#3d281c', '#49301f');
const NEEDLES = matt('#1c4434', '#275740');
const WALLS = ['#e8d9b8', '#b9503c', '#dfa94e', '#5f8f96', '#e3c6a8', '#8a9c6a'].map((color) => matt(color));
const WATER = one({ color: '#07121f', roughness: 0.1 });
const DARK_PANE = one({ color: '#18243a', roughness: 0.1 });
const PANES = ['#ffb85c', '#ffa040', '#ffca78'].map((color) => one({ color, emission: 2.6 }));
const FLAME = one({ color: '#ffb866', emission: 170 });
const BULBS = ['#ff6a4a', '#ffd27a', '#ffd27a', '#7ad0ff'].flatMap((color) => one({ color, emission: 12 }));

let seed = 11;
/** From 0 to 1, and the same on every run. */
function random(): number {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}
const pick = <T>(choices: T[]): T => choices[Math.floor(random() * choices.length)];

/** Fills a box from its low corner, each cell with one of the shades. */
function block([x, y, z]: Vec3, [width, height, depth]: Vec3, shades: number[]): void {
  for (let k = z; k < z + depth; k++) {
    for (let j = y; j < y + height; j++) for (let i = x; i < x + width; i++) world.set(i, j, k, pick(shades));
  }
}

/** The land rises in terraces behind the quay. */
const groundAt = (z: number): number => 12 * Math.min(4, Math.max(0, Math.floor((-z - 2) / 48)));

/** A timber-framed storey, with windows on the two sides that the camera sees. */
function storey([x, y, z]: Vec3, width: number, depth: number, wall: number[]): void {
  const pane = (): number[] => (random() < 0.72 ? pick(PANES) : DARK_PANE);
  block([x, y, z], [width, 10, depth], wall);
  block([x - 1, y + 9, z - 1], [width + 2, 1, depth + 2], TIMBER);
  for (let i = 0; i < width; i += 8) block([x + i, y, z + depth - 1], [1, 9, 2], TIMBER);
  for (let k = 0; k < depth; k += 8) block([x + width - 1, y, z + k], [2, 9, 1], TIMBER);
  for (let i = x + 3; i < x + width - 3; i += 8) {
    block([i, 3 + y, z + depth - 1], [3, 4, 1], AIR);
    block([i, 3 + y, z + depth - 2], [3, 4, 1], pane());
    block([i - 1, 2 + y, z + depth], [5, 1, 1], SNOW);
  }
  for (let k = z + 3; k < z + depth - 3; k += 8) {
    block([x + width - 1, 3 + y, k], [1, 4, 3], AIR);
    block([x + width - 2, 3 + y, k], [1, 4, 3], pane());
  }
}

/** `front` is the z of its gable, and a bay is 8 cells wide. */
function house(x: number, front: number, bays: number, storeys: number): void {
  const [width, depth, wall] = [8 * bays + 1, 25, pick(WALLS)];
  const [z, ground] = [front - depth, groundAt(front)];
  for (let level = 0; level < storeys; level++) storey([x, ground + 10 * level, z], width, depth, wall);
  block([x + 10, ground, front - 1], [5, 7, 2], TIMBER);
  block([x + 12, ground + 8, front + 1], [1, 1, 1], FLAME);
  const eaves = ground + 10 * storeys;
  for (let inset = -2; 2 * inset < width; inset++) {
    const y = eaves + inset + 1;
    block([x + inset, y, z - 2], [width - 2 * inset, 1, depth + 4], TIMBER);
    block([x + inset + 2, y, front], [width - 2 * inset - 4, 1, 2], AIR);
    block([x + inset + 2, y, front - 1], [width - 2 * inset - 4, 1, 1], wall);
    for (const side of [x + inset, x + width - inset - 1]) block([side, y + 1, z - 2], [1, 2, depth + 4], SNOW);
  }
  block([x + 4 * bays - 1, eaves + 3, front - 1], [3, 3, 1], pick(PANES));
  block([x + width - 8, eaves, z + 8], [4, 4 * bays + 4, 4], STONE);
  block([x + width - 8, eaves + 4 * bays + 4, z + 8], [4, 1, 4], SNOW);
}

function tower(x: number, z: number): void {
  const top = groundAt(z + 15) + 52;
  block([x, 0, z], [15, top, 15], STONE);
  for (const y of [top - 15, top - 1]) block([x - 1, y, z - 1], [17, 1, 17], SNOW);
  for (const offset of [3, 9]) {
    block([x + offset, top - 12, z], [3, 8, 15], AIR);
    block([x, top - 12, z + offset], [15, 8, 3], AIR);
  }
  block([x + 2, top - 12, z + 2], [11, 8, 11], PANES[0]);
  block([x + 5, top - 26, z + 14], [5, 7, 1], PANES[2]);
  for (let inset = 0; inset < 8; inset++) {
    block([x + inset, top + 3 * inset, z + inset], [15 - 2 * inset, 3, 15 - 2 * inset], inset % 2 ? SNOW : WALLS[3]);
  }
}

function fir(x: number, z: number, height: number, lit = false): void {
  const ground = groundAt(z);
  block([x - 1, ground, z - 1], [2, 6, 2], TIMBER);
  for (let y = 4; y < height; y++) {
    const radius = 0.26 * (height - y) + 1.6 - 0.55 * (y % 5);
    for (let i = -Math.ceil(radius); i <= radius; i++) {
      for (let k = -Math.ceil(radius); k <= radius; k++) {
        if (Math.hypot(i, k) > radius + random() - 0.5) continue;
        const shades = lit && random() < 0.05 ? BULBS : !lit && y % 5 > 0 && random() < 0.45 ? SNOW : NEEDLES;
        world.set(x + i, ground + y, z + k, pick(shades));
      }
    }
  }
}

function lamp(x: number, y: number, z: number): void {
  block([x, y, z], [1, 11, 1], TIMBER);
  block([x, y + 11, z], [1, 2, 1], FLAME);
  block([x - 1, y + 13, z - 1], [3, 1, 3], TIMBER);
}

function bridge(x: number): void {
  for (let z = 14; z < 72; z++) {
    const deck = Math.round(9 * Math.sin((Math.PI * (z - 14)) / 57));
    const arch = Math.round(13 * Math.sqrt(Math.max(0, 1 - ((z - 43) / 19) ** 2))) - 7;
    block([x, arch, z], [16, deck - arch, 1], STONE);
    block([x + 1, deck - 1, z], [14, 1, 1], COBBLES);
    for (const side of [x, x + 15]) {
      block([side, deck, z], [1, 3, 1], STONE);
      block([side, deck + 3, z], [1, 1, 1], SNOW);
    }
  }
  lamp(x, 9, 43);
  lamp(x + 15, 9, 43);
}

for (let z = -330; z < 20; z++) {
  block([-400, groundAt(z) - 1, z], [600, 1, 1], z > -6 ? COBBLES : SNOW);
  if (groundAt(z) > groundAt(z + 1)) block([-400, groundAt(z) - 12, z], [600, 11, 1], STONE);
}
block([-400, -7, 19], [600, 7, 2], STONE);
block([-400, 0, 20], [600, 1, 1], SNOW);
block([-400, -7, 21], [600, 1, 160], WATER);
block([-400, -6, 66], [385, 6, 90], STONE);
block([-400, -1, 67], [384, 1, 89], SNOW);
lamp(-20, 0, 78);
fir(-58, 82, 34);
fir(-36, 104, 26);
bridge(-42);
tower(-52, -74);
fir(-8, -14, 44, true);
lamp(-44, 0, -16);
lamp(-34, 12, -54);

for (const [row, front] of [0, -56, -104].entries()) {
  for (let x = -250 + 13 * row; x < 130 - 40 * row; ) {
    const bays = pick([2, 3, 3]);
    const inSquare = row < 2 && x > -72 && x < (row === 0 ? 14 : -34);
    if (!inSquare) house(x, front - pick([0, 2, 4]), bays, pick(row === 0 ? [2, 2, 3] : [1, 2, 2]));
    x += inSquare ? 4 : 8 * bays + pick([7, 9, 14]);
  }
}
for (let x = -232; x < 160; x += 44) lamp(x, 0, 17);
for (let count = 0; count < 190; count++) {
  fir(Math.floor(random() * 520) - 390, -140 - Math.floor(random() * 150), 26 + Math.floor(random() * 22));
}

export default new Scene({
  camera: { position: [104, 50, 208], target: [-16, 29, -10], fov: 29, aperture: 1.3, focus: 245 },
  environment: { type: 'gradient', top: '#27407a', horizon: '#35508c', bottom: '#10182c' },
  lights: [{ type: 'sun', name: 'moon', direction: [0.7, 0.9, -0.6], color: '#8fb0ff', intensity: 0.8, angle: 4 }],
  film: { bloom: 0.12, exposure: 0.25 },
  objects: [world],
});
