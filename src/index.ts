export { subjectBounds } from './accel/bounds.ts';
export { type ErrorCode, IsolithError, SceneError } from './base/errors.ts';
export { inTurns } from './base/time-slice.ts';
export { openDevice } from './device/browser/open.ts';
export type { DeviceKind, DeviceOptions } from './device/choose.ts';
export type { Device } from './device/device.ts';
export * from './document/builder/index.ts';
export type { SceneChange } from './document/edit/changes.ts';
export type { NodeRef } from './document/edit/find.ts';
export type { TransactionOptions } from './document/edit/history.ts';
export { type Layer, layersOf } from './document/edit/part-handle.ts';
export type { Difference, Plan } from './document/edit/rearrange/plan.ts';
export type { NodeChanges } from './document/edit/update.ts';
export type { Place, SceneSource } from './document/editable-scene.ts';
export type {
  NodeHandle,
  SceneDocument,
  SceneGroup,
  SceneNode,
  TerrainNode,
  VoxelsNode,
} from './document/model/document.ts';
export type { Camera, Environment, FilmSettings, Fog, Light } from './document/model/stage.ts';
export { groundOf } from './document/model/stored-stage.ts';
export type { Easing } from './document/model/tracks.ts';
export { type Keyframe, type Tracks, withValue } from './document/model/tracks.ts';
export type { NodeLike } from './document/schema/check-node.ts';
export type { SceneInput } from './document/schema/check-settings.ts';
export { sceneJsonSchema } from './document/schema/json-schema.ts';
export { rewriteJson } from './document/text/rewrite-json.ts';
export type { FileContents } from './formats/common/files.ts';
export { memoryFiles } from './formats/common/files.ts';
export type { Files, Written } from './formats/common/format.ts';
export type { SaveOptions } from './formats/common/options.ts';
export { applyEdit, type RecordOptions, recordEdit } from './formats/edit/edit.ts';
export {
  encode,
  encodeGuide,
  fileExtensions,
  type LoadOptions,
  load,
  loadAssets,
  loadTexture,
} from './formats/load.ts';
export type { LoadSource } from './formats/sources.ts';
export type { Profile } from './geometry/sdf/profiles/profile.ts';
export { splineThrough } from './geometry/sdf/profiles/spine.ts';
export type { SmoothTerrain } from './geometry/smooth/terrain/smooth-terrain.ts';
export { SmoothWorld, type SmoothWorldOptions } from './geometry/smooth/world.ts';
export { createTerrain, loadTerrain } from './geometry/terrain/create-terrain.ts';
export { type Clip, copy, type PasteOptions, paste } from './geometry/voxel/edit/clipboard.ts';
export { type DenseOptions, readCells, writeCells } from './geometry/voxel/edit/dense.ts';
export { type FloodOptions, floodFill } from './geometry/voxel/edit/flood-fill.ts';
export type { VoxelFluid, VoxelQuad, VoxelVariant } from './geometry/voxel/storage/block-model.ts';
export type { TerrainColumn, TerrainGenerator } from './geometry/voxel/terrain/column.ts';
export type { TerrainSettings } from './geometry/voxel/terrain/settings.ts';
export type { TerrainWorld } from './geometry/voxel/terrain/terrain-world.ts';
export {
  type VoxelBox,
  type VoxelEdit,
  type VoxelMaterial,
  type VoxelRayHit,
  VoxelWorld,
} from './geometry/voxel/world.ts';
export { encodeGif, encodePng } from './image/encode.ts';
export type { BytePicture, FloatPicture, Picture, Region } from './image/picture.ts';
export { type Atlas, spriteSheet } from './image/sprite-sheet.ts';
export type { Material } from './material/material.ts';
export type { Texture } from './material/texture.ts';
export { type Pixels, TextureImage } from './material/texture-image.ts';
export type { Bounds } from './math/bounds.ts';
export type { Color } from './math/color.ts';
export * as math from './math/index.ts';
export type { Quaternion, Vec2, Vec3 } from './math/vector.ts';
export { type Gap, type Measurements, type MeasureOptions, measure, measureGap } from './mesh/measure/index.ts';
export { type Brush, type BrushOptions, carve, fill, paint, replace } from './query/brushes.ts';
export { cameraRay } from './query/camera/camera-ray.ts';
export { Orbit, type OrbitValues } from './query/camera/orbit.ts';
export type { ResolvedCamera } from './query/camera/resolve-camera.ts';
export { sceneCamera } from './query/camera/scene-camera.ts';
export type { Body } from './query/collision/body.ts';
export { type Move, type MoveOptions, moveAndSlide } from './query/collision/move-and-slide.ts';
export { type SweepHit, type SweepOptions, sweep } from './query/collision/sweep.ts';
export { describeScene, type SceneFacts } from './query/describe.ts';
export type { QueryFilter } from './query/filter.ts';
export type { RayHit, RayHits, SurfacePoint } from './query/rays/queries.ts';
export { type PlanOptions, planGroup, planMirror, planMove, planUngroup } from './query/rearrange.ts';
export { type PickView, type RayOptions, Scene } from './query/scene.ts';
export {
  type ParseOptions,
  parseScene,
  readSceneData,
  stringifyScene,
  stringifySceneInTurns,
} from './query/scene-text.ts';
export { type FlattenOptions, flatten, type SmoothOptions, smooth } from './query/sculpting.ts';
export { decodeFilm, encodeFilm, type Film, mergeFilms } from './render/film.ts';
export { createRenderer, type RendererOptions } from './render/renderer/create-renderer.ts';
export type { CameraMatrices, DrawOptions, Frame, Renderer, RenderOptions, TraceRange } from './render/renderer.ts';
export type { Pass, Quality, RenderSettings } from './render/settings.ts';
export { spriteOf } from './render/sprite-of.ts';
