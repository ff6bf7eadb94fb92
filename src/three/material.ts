// What the materials for the two renderers share. Each lays a traced frame over the whole view, every pixel at its own
// depth, and takes each light's share from the pixels that the light's shadow map covers.
import * as THREE from 'three';
import { raysOf } from './camera.ts';
import type { ShadowLight } from './lights.ts';
import type { ShadowMap } from './shadow-maps.ts';

/** Less cover than this neither shows nor hides anything. */
export const FAINTEST = 0.5 / 255;

/** It is drawn after opaque meshes, so that its edges blend with them. */
export const SETTINGS = { transparent: true, side: THREE.DoubleSide, forceSinglePass: true, allowOverride: false };

/** The values of the materials' uniforms, which change in place. */
export class Placement {
  /** From (x, y, 1) of clip space to the world. */
  readonly rayOrigins = new THREE.Matrix3();
  readonly rayDirections = new THREE.Matrix3();
  /** The depth at which rays start, the camera's near and far, and 0 for a camera that the frame would be wrong for. */
  readonly view = new THREE.Vector4();
  /** The same for the shadow map that is being drawn, without the last. */
  readonly shadowView = new THREE.Vector3();
  readonly objectFromCover = new THREE.Matrix3();
  /** In texels of the frame's atlas: the size of a tile, and then that of the whole. */
  readonly tiling = new THREE.Vector4();

  placeFrame(camera: THREE.Camera, isTraced: boolean): void {
    const { origins, directions, startDepth } = raysOf(camera);
    const { near = 0, far = 1e30 } = camera as THREE.PerspectiveCamera;
    this.rayOrigins.copy(origins);
    this.rayDirections.copy(directions);
    this.view.set(startDepth, near, far, Number(isTraced));
  }

  /** Returns the depths to draw for a shadow camera. Where there are none, the triangle has no size. */
  placeShadow(camera: THREE.Camera, maps: readonly ShadowMap[]): THREE.Texture | undefined {
    const forward = camera.getWorldDirection(new THREE.Vector3());
    const map = maps.find(({ view }) => view.cameraId === camera.id && view.forward.dot(forward) > 0.9);
    if (!map) return void this.objectFromCover.multiplyScalar(0);
    const { local, depthRange, objectFromCover } = map.view;
    this.objectFromCover.copy(objectFromCover);
    this.shadowView.set(0, ...depthRange).addScalar(local.startDepth);
    return map.depths;
  }
}

export interface FrameMaterial extends THREE.Material {
  /** Its material for `WebGLRenderer`'s shadow maps. */
  readonly caster?: THREE.Material;
  /** `lights` are those that have a tile in the atlas, and `casting` all of the scene's that cast shadows. */
  show(atlas: THREE.Texture, lights: readonly ShadowLight[], casting: readonly ShadowLight[]): void;
  /** Call it before each draw, after the placement has changed. */
  prepare(scene: THREE.Scene): void;
  /** The same for a draw into a shadow map. */
  prepareShadow(depths: THREE.Texture | undefined): void;
}
