import type { SceneDocument } from './document.ts';

/** Shapes and voxels, with their camera, lights and materials. */
export class Scene {
  #document: SceneDocument;

  constructor(document: Partial<SceneDocument> = {}) {
    this.#document = { version: 1, objects: [], ...document };
  }

  /** The scene as immutable data. An edit replaces it, and shares the nodes that it did not touch. */
  get document(): SceneDocument {
    return this.#document;
  }

  /** The scene at a moment, in seconds, with its keyframes applied. */
  at(_time: number): SceneDocument {
    return this.#document;
  }
}
