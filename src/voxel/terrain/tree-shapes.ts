import { hash, mix } from './noise.ts';

/** No branch reaches farther from its trunk. */
export const TREE_REACH = 7;
export const TREE_SIDE = 2 * TREE_REACH + 1;
export const TREE_HEIGHT = 26;
/** Trunks start this far underground, so that they meet a slope. */
export const ROOT_DEPTH = 2;

/** Parts 1 and 2 are shades of bark, and 3 to 5 are shades of leaf from dark to light. */
export const FIRST_LEAF_PART = 3;

export interface TreeShape {
  /** At `y + TREE_HEIGHT * (x + TREE_SIDE * z)`, with the trunk in the middle. */
  readonly parts: Uint8Array;
  /** For each pillar, the range of y that holds anything. */
  readonly bottoms: Uint8Array;
  readonly tops: Uint8Array;
}

export type Species = 'oak' | 'birch' | 'pine' | 'bush';

class Sculpture {
  readonly parts = new Uint8Array(TREE_SIDE * TREE_SIDE * TREE_HEIGHT);
  readonly #seed: number;
  #draws = 0;

  constructor(seed: number) {
    this.#seed = seed;
  }

  random(low = 0, high = 1): number {
    return mix(low, high, hash(this.#seed, this.#draws++, 0));
  }

  /** A line of wood from the trunk's axis at height `from` to the given point. */
  limb(from: number, x: number, y: number, z: number): void {
    const steps = Math.max(1, 2 * Math.ceil(Math.max(Math.abs(x), y - from, Math.abs(z))));
    for (let step = 0; step <= steps; step++) {
      const t = step / steps;
      this.#put(Math.round(x * t), Math.round(mix(from, y, t)), Math.round(z * t), this.random() < 0.2 ? 1 : 2);
    }
  }

  /** A ragged ball of leaves, flatter below and lighter on top. */
  clump(centreX: number, centreY: number, centreZ: number, radius: number, halfHeight: number): void {
    for (let y = Math.floor(centreY - halfHeight); y <= centreY + halfHeight + 1; y++) {
      const v = ((y - centreY) / halfHeight) * (y < centreY ? 1.3 : 1);
      this.layer(centreX, y, centreZ, radius * Math.sqrt(Math.max(0, 1 - v * v)), 0.45 + 0.45 * v);
    }
  }

  layer(centreX: number, y: number, centreZ: number, radius: number, light: number): void {
    for (let z = Math.floor(centreZ - radius); z <= centreZ + radius + 1; z++) {
      for (let x = Math.floor(centreX - radius); x <= centreX + radius + 1; x++) {
        const distance = Math.sqrt((x - centreX) * (x - centreX) + (z - centreZ) * (z - centreZ));
        if (radius === 0 || distance > radius + this.random(-0.3, 0.3)) continue;
        this.#put(x, y, z, FIRST_LEAF_PART + Math.max(0, Math.min(2, Math.floor(3 * light + this.random(-0.5, 0.5)))));
      }
    }
  }

  #put(x: number, y: number, z: number, part: number): void {
    const up = y + ROOT_DEPTH;
    if (Math.abs(x) > TREE_REACH || Math.abs(z) > TREE_REACH || up < 0 || up >= TREE_HEIGHT) return;
    this.parts[up + TREE_HEIGHT * (x + TREE_REACH + TREE_SIDE * (z + TREE_REACH))] = part;
  }
}

const GROWERS: Record<Species, (tree: Sculpture) => void> = {
  oak(tree) {
    const size = tree.random(0.75, 1.15);
    const fork = 4.5 * size;
    tree.limb(-ROOT_DEPTH, 0, fork + 4 * size, 0);
    for (const [x, z] of [
      [1, 0.3],
      [-0.3, 1],
      [-1, -0.3],
      [0.3, -1],
    ]) {
      const [reach, y] = [size * tree.random(1.8, 3.2), fork + size * tree.random(1.5, 4)];
      tree.limb(fork - 1, x * reach, y, z * reach);
      tree.clump(x * reach, y, z * reach, size * tree.random(2.5, 3.2), 2.6 * size);
    }
    tree.clump(tree.random(-1, 1), fork + 5.5 * size, tree.random(-1, 1), 3.5 * size, 3 * size);
  },
  birch(tree) {
    const height = tree.random(9, 14);
    tree.limb(-ROOT_DEPTH, 0, height - 1, 0);
    tree.clump(tree.random(-1, 1), 0.62 * height, tree.random(-1, 1), tree.random(2.4, 3), 0.24 * height);
    tree.clump(0, 0.88 * height, 0, 2.2, 0.26 * height);
  },
  pine(tree) {
    const height = Math.round(tree.random(11, 20));
    tree.limb(-ROOT_DEPTH, 0, height - 2, 0);
    for (let y = 3; y <= height; y++) {
      // Whorls of branches: a wide layer, then two that draw in.
      const tier = (height - y) % 3;
      const radius = 0.45 + 0.26 * (height - y) * [0.5, 0.72, 1][tier];
      tree.layer(0, y, 0, radius, 0.2 + (0.45 * y) / height + 0.1 * tier);
    }
  },
  bush(tree) {
    tree.clump(0, 0, 0, tree.random(1.5, 2.4), 2.4);
    tree.clump(tree.random(-2, 2), -0.5, tree.random(-2, 2), 1.7, 1.8);
  },
};

export function growTree(species: Species, seed: number): TreeShape {
  const tree = new Sculpture(seed);
  GROWERS[species](tree);
  const bottoms = new Uint8Array(TREE_SIDE * TREE_SIDE);
  const tops = new Uint8Array(TREE_SIDE * TREE_SIDE);
  tree.parts.forEach((part, at) => {
    if (part === 0) return;
    const [pillar, y] = [Math.floor(at / TREE_HEIGHT), at % TREE_HEIGHT];
    if (tops[pillar] === 0) bottoms[pillar] = y;
    tops[pillar] = y + 1;
  });
  return { parts: tree.parts, bottoms, tops };
}
