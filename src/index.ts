export { IsolithError } from './base/errors.ts';
export type { SceneDocument, SceneNode } from './scene/document.ts';
export { Scene } from './scene/scene.ts';
