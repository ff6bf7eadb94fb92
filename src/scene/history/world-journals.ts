import type { VoxelWorld } from '../../voxel/world.ts';
import type { History } from './history.ts';

/** Records what happens to voxel worlds during one transaction. */
export class WorldJournals {
  readonly #open = new Set<VoxelWorld>();
  #covered?: readonly VoxelWorld[];

  constructor(private readonly history: History) {}

  /** Starts recording those of the worlds that are not being recorded yet. */
  cover(worlds: readonly VoxelWorld[]): void {
    if (worlds === this.#covered) return;
    this.#covered = worlds;
    for (const world of worlds) {
      if (!this.#open.has(world)) world.beginEdit();
      this.#open.add(world);
    }
  }

  /** Hands the history what has happened so far, and stops recording. */
  close(): void {
    for (const world of this.#open) {
      const edit = world.endEdit();
      if (edit.bytes === 0) edit.dispose();
      else this.history.record(edit);
    }
    this.#open.clear();
    this.#covered = undefined;
  }
}
