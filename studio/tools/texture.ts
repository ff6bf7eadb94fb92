// Puts a dropped image on what it is dropped on: an object in the viewport or the outliner, or a swatch.
import {
  type Material,
  math,
  type NodeHandle,
  SmoothWorld,
  type TextureImage,
  type Vec2,
  type VoxelMaterial,
} from 'isolith';
import { rows } from '../panels/outline-rows.ts';
import { shownMaterialOf } from '../state/own-material.ts';
import { ownBounds } from '../state/placement.ts';
import { currentScene, edit, select } from '../state/project.ts';
import { defined, nodeSubject, settingSubject, setValues, stillNode, tracksOrNone } from '../state/subject.ts';
import { Lens } from '../viewport/lens.ts';
import { viewedScene } from '../viewport/section.ts';
import { activeForTool, anyWorldOf, brush, worldToEdit } from './brush-settings.ts';

export type TextureTarget = (src: TextureImage) => void;

const LABEL = 'Set a texture';
const HIDING_TRACKS = /^material\.(color|pattern)\b/;

/** An image that takes another's place keeps its size. */
const textureOf = (src: TextureImage, { texture }: Material, size?: number) =>
  defined({ src, size: texture?.size ?? size });

/** Without what would hide the image. A block keeps its colour, or it would be saved as another block. */
function textured(
  { faces, quads, variants, pattern, color, ...rest }: VoxelMaterial,
  src: TextureImage,
  size?: number,
) {
  return { ...rest, ...(rest.name && { color }), texture: textureOf(src, rest, size) };
}

function longestSideOf(handle: NodeHandle): number | undefined {
  const bounds = ownBounds(stillNode(handle));
  return bounds && Number(Math.max(...math.sizeOf(bounds)).toPrecision(3));
}

/** Every cell of that material gets it: a voxel one copy on each face, and clay one copy in all. */
const ofCells =
  (handle: NodeHandle, index: number): TextureTarget =>
  (src) =>
    edit(LABEL, () => {
      const world = worldToEdit(handle);
      const [before, size] = [world.material(index), world instanceof SmoothWorld ? longestSideOf(handle) : undefined];
      world.setMaterial(index, textured(before, src, size));
      if (JSON.stringify(before) === JSON.stringify(brush.material.peek()))
        brush.material.value = world.material(index);
    });

/** The shape gets a material of its own that looks and changes as it did, with one copy across its longest side. */
const ofShape =
  (handle: NodeHandle, { color, pattern, ...look }: Material): TextureTarget =>
  (src) => {
    const material = { ...defined(look), texture: textureOf(src, look, longestSideOf(handle)) };
    const tracks = Object.entries(shownMaterialOf(handle).tracks);
    const kept = Object.fromEntries(tracks.filter(([key]) => !HIDING_TRACKS.test(key)));
    edit(LABEL, () => {
      // These are written back whole. Setting the material would give each a keyframe at the playhead.
      const others = Object.entries(handle.node.animate ?? {}).filter(([key]) => !(key in kept));
      nodeSubject(handle).write({ animate: tracksOrNone(Object.fromEntries(others)) });
      setValues(nodeSubject(handle), { material, color: undefined });
      nodeSubject(handle).write({ animate: tracksOrNone({ ...handle.node.animate, ...kept }) });
    });
    select([handle]);
  };

const ofNamed =
  (name: string): TextureTarget =>
  (src) => {
    const subject = settingSubject(name, 'materials', name);
    edit(LABEL, () => setValues(subject, { texture: textureOf(src, subject.data as Material) }));
  };

const refused =
  (reason: string): TextureTarget =>
  () => {
    throw new Error(reason);
  };

const ofBrush: TextureTarget = (src) => {
  brush.material.value = textured(brush.material.peek(), src);
};

function inViewport(stage: Element, [x, y]: Vec2): TextureTarget | undefined {
  const { left, top } = stage.getBoundingClientRect();
  const { origin, direction } = new Lens().rayAt([x - left, y - top]);
  const hit = viewedScene().raycast(origin, direction);
  const handle = hit && currentScene().find(hit.path);
  if (!hit || !handle) return undefined;
  const index = hit.voxel && anyWorldOf(handle)?.get(...hit.voxel);
  // An instance's material shows only on the shapes that have none.
  if (handle.node.type === 'instance' && hit.node.material) {
    return refused(`That part has its material from the definition “${handle.node.of}”. Give it the texture there.`);
  }
  return index ? ofCells(handle, index) : ofShape(handle, hit.material);
}

function inOutliner(row: Element): TextureTarget {
  const { handle } = rows.peek()[Number(row.id.replace('node-', ''))];
  return handle.node.type === 'voxels' || handle.node.type === 'terrain'
    ? refused('This object has a material for each cell. Drop the image on it in the viewport, or on a swatch.')
    : ofShape(handle, shownMaterialOf(handle).material);
}

/** For a point of the page. Undefined where nothing takes an image. */
export function textureTargetAt(point: Vec2): TextureTarget | undefined {
  const element = document.elementFromPoint(...point);
  const [stage, named] = [element?.closest('.stage'), element?.closest('.material-list button')];
  if (stage) return inViewport(stage, point);
  const row = element?.closest('.tree-row');
  if (row) return inOutliner(row);
  if (named?.textContent) return ofNamed(named.textContent);
  const swatch = element?.closest<HTMLElement>('.swatches button');
  const [index, handle] = [Number(swatch?.dataset.index), activeForTool.peek()];
  return swatch ? (index && handle ? ofCells(handle, index) : ofBrush) : undefined;
}
