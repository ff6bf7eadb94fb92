import type { Vec3 } from '../../math/vector.ts';
import type { VoxelEdit } from '../journal.ts';

/** An edit to an endless world, recorded in pieces so that the streaming in between is left out. */
export class SplicedEdit implements VoxelEdit {
  readonly #pieces: VoxelEdit[] = [];
  readonly #chunks = new Map<string, Vec3>();

  /** `admit` puts a chunk back in the world if it has streamed out. */
  constructor(private readonly admit: (at: Vec3) => void) {}

  get bytes(): number {
    return this.#pieces.reduce((sum, piece) => sum + piece.bytes, 0);
  }

  touch(at: Vec3): void {
    this.#chunks.set(at.join(), at);
  }

  append(piece: VoxelEdit): void {
    if (piece.bytes > 0) this.#pieces.push(piece);
    else piece.dispose();
  }

  undo(): void {
    this.#chunks.forEach(this.admit);
    for (const piece of this.#pieces.toReversed()) piece.undo();
  }

  redo(): void {
    this.#chunks.forEach(this.admit);
    for (const piece of this.#pieces) piece.redo();
  }

  dispose(): void {
    for (const piece of this.#pieces) piece.dispose();
  }
}
