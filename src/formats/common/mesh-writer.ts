// What the writers of triangle meshes share.

import { IsolithError } from '../../base/errors.ts';
import { warnOfUnused } from '../../base/unused-options.ts';
import { holdsVoxels, type SceneNode } from '../../document/model/document.ts';
import { hasModel } from '../../geometry/voxel/model/block-models.ts';
import { encodePng } from '../../image/encode.ts';
import { MATERIAL_DEFAULTS } from '../../material/material.ts';
import type { Pixels } from '../../material/texture-image.ts';
import { centreOf, isFiniteBounds, sizeOf, unite } from '../../math/bounds.ts';
import { cellSidesOf, compose, parentFromNode, type Transform } from '../../math/transform.ts';
import { scale, type Vec3, ZERO } from '../../math/vector.ts';
import type { Atlas } from '../../mesh/atlas/atlas.ts';
import { countBodies } from '../../mesh/components.ts';
import {
  boundsOfMeshes,
  boundsOfPlaced,
  isClosedManifold,
  separateEqualVertices,
  volumeOf,
} from '../../mesh/manifold.ts';
import { type Mesh, type PlacedMesh, sumOver } from '../../mesh/mesh.ts';
import { lostInClear } from '../../mesh/scene/lost-in-clear.ts';
import { groupParts } from '../../mesh/scene/mesh-parts.ts';
import type { PartNodes } from '../../mesh/scene/part-nodes.ts';
import { type SceneMeshOptions, sceneMeshes } from '../../mesh/scene/scene-meshes.ts';
import { transformMesh, Z_UP_FROM_Y_UP } from '../../mesh/transform-mesh.ts';
import type { WriteRequest, Written } from './format.ts';
import { MILLIMETRES } from './options.ts';
import { millimetresOf } from './units.ts';

/** Float32 has to tell sixteenths of a cell apart. */
const FARTHEST_CELLS = 2 ** 19;

/** A shape's pattern becomes colours as it is meshed, so only a voxel's is lost. */
const { color: _, ...FINISHES } = { ...MATERIAL_DEFAULTS, pattern: undefined };
type FinishKey = keyof typeof FINISHES;
const FINISH_KEYS = Object.keys(FINISHES) as FinishKey[];

/** What a format asks of its meshes. */
export interface Conventions extends Pick<SceneMeshOptions, 'printable' | 'colors' | 'byPart' | 'textures' | 'nodes'> {
  readonly up: 'y' | 'z';
  /** The length of 1 in the file, if the format has one. */
  readonly unit?: keyof typeof MILLIMETRES;
  /** What it holds of a material besides the colour and the name, if it has materials. */
  readonly keeps?: readonly FinishKey[];
  /** Whether the colours of voxels become a palette in the atlas. */
  readonly palette?: boolean;
  /** Whether its meshes have names. */
  readonly keepsNames?: boolean;
}

export interface MeshesToWrite extends Required<Pick<Written, 'dropped' | 'report'>> {
  /** In the file's own space and units. */
  readonly meshes: readonly Mesh[];
  /** With `nodes`, the parts of voxel files. Their models are the last of `meshes`, each around its pivot, in cells. */
  readonly parts?: { readonly nodes: PartNodes; readonly firstModel: number; readonly fileFromWorld: Transform };
  /** Set if the format holds textures, and the scene has any. */
  readonly atlas?: Atlas;
  /** The indices of the meshes of each object that can be printed by itself. Without `byPart` there is one. */
  readonly objects: readonly (readonly number[])[];
}

/** Meshes a scene, and checks the numbers that will be written. */
export async function meshesToWrite(request: WriteRequest, conventions: Conventions): Promise<MeshesToWrite> {
  const { document, options, device, signal, progress, warn } = request;
  const { printable, colors, byPart, textures, palette, up } = conventions;
  const { resolution, tolerance, bounds, blockSize } = options;
  const millimetres = millimetresOf(request);
  const settings = { resolution, tolerance, bounds, printable, device, signal };
  const made = await sceneMeshes(document, {
    ...settings,
    colors,
    byPart,
    textures,
    nodes: conventions.nodes,
    progress,
    warn,
  });
  if (made.meshes.length === 0) {
    const hint = made.hasShapes ? ' Its shapes may cancel out, or be too small to mesh.' : '';
    throw new IsolithError(`The scene has no surface to write${bounds ? ' within the bounds' : ''}.${hint}`);
  }
  if (!made.hasShapes) warnOfUnused({ resolution }, [], 'on a mesh of voxels, which keep their own cells', warn);
  const grouped = byPart ? await groupParts(made.meshes, device, settings) : undefined;
  const factor =
    millimetres && (conventions.unit || blockSize) ? millimetres / MILLIMETRES[conventions.unit ?? 'mm'] : 1;
  let fileFromWorld = parentFromNode({ scale: factor, position: scale(originFor(made.meshes, request), -factor) });
  if (up === 'z') fileFromWorld = compose(Z_UP_FROM_Y_UP, fileFromWorld);
  const inFile = ({ mesh, worldFromMesh }: PlacedMesh): Mesh =>
    transformMesh(mesh, compose(fileFromWorld, worldFromMesh));
  const meshes = made.meshes.map(inFile);
  // What is printed of parts that overlap is their union.
  const solids = grouped?.overlaps ? (await sceneMeshes(document, settings)).meshes.map(inFile) : meshes;

  const box = boundsOfMeshes(meshes);
  if (!isFiniteBounds(box)) {
    throw new IsolithError('The surface has points that are not finite numbers. Nothing was written.');
  }
  const closed = meshes.filter((_, index) => made.meshes[index].isClosed);
  separateEqualVertices(closed);
  if (!closed.every(isClosedManifold)) throw new Error('The mesh is not a closed manifold. Nothing was written.');
  const errors = made.meshes.flatMap(({ error }) => error ?? []);
  const { models = [], trees = [] } = made.nodes ?? {};
  const written = [...meshes.filter((_, place) => !made.meshes[place].isInstance), ...models];
  const ofShapes = new Set(meshes.filter((_, place) => made.meshes[place].shapes));
  const final = written.some((mesh) => mesh.uvs || (palette && !ofShapes.has(mesh)))
    ? (await import('../../mesh/atlas/atlas.ts')).withAtlas(written, (mesh) => ofShapes.has(mesh), palette)
    : { meshes: written, atlas: undefined };
  const report = {
    triangles: sumOver(final.meshes, (mesh) => mesh.materialOf.length),
    size: sizeOf(box).map(rounded),
    ...(!meshes.some(({ isOpen }) => isOpen) && { volume: rounded(sumOver(solids, volumeOf)) }),
    ...(closed.length === meshes.length && { bodies: sumOver(solids, countBodies) }),
    ...(errors.length > 0 && { error: Number((factor * Math.max(...errors)).toPrecision(3)) }),
    ...(conventions.unit && { unit: conventions.unit }),
  };
  const nodes = nodesIn([...document.objects, ...Object.values(document.definitions ?? {})]);
  const names = [...written, ...trees.map(({ region }) => region)].map(({ name }) => name);
  const lost = [...lostLooks(nodes, written, conventions), ...lostNames(nodes, names, conventions)];
  if (conventions.keeps?.includes('transmission')) lost.push(...lostInClear(document));
  const objects = grouped?.objects ?? [[...meshes.keys()]];
  return {
    ...final,
    parts: made.nodes && { nodes: made.nodes, firstModel: written.length - models.length, fileFromWorld },
    objects,
    dropped: [...new Set([...made.dropped, ...lost, ...(final.atlas?.dropped ?? [])])],
    report,
  };
}

const rounded = (value: number): number => Number(value.toPrecision(6));

/** The point that becomes the file's origin: the scene's own, unless that is too far away for float32. */
function originFor(meshes: readonly PlacedMesh[], { warn }: WriteRequest): Vec3 {
  const centre = centreOf(meshes.map(boundsOfPlaced).reduce(unite));
  const cell = meshes.reduce((least, { worldFromMesh }) => Math.min(least, ...cellSidesOf(worldFromMesh)), Infinity);
  if (!centre.some((coordinate) => Math.abs(coordinate) > FARTHEST_CELLS * cell)) return ZERO;
  warn(`The mesh is too far out for float32, so the point (${centre.join(', ')}) was moved to the origin.`);
  return centre;
}

function lostLooks(nodes: readonly SceneNode[], meshes: readonly Mesh[], { colors, keeps }: Conventions): string[] {
  if (!colors) return nodes.some((node) => node.material || node.color || holdsVoxels(node)) ? ['materials'] : [];
  const materials = meshes.flatMap((mesh) => mesh.materials);
  const lost = FINISH_KEYS.filter(
    (key) => !keeps?.includes(key) && materials.some((one) => (one[key] ?? FINISHES[key]) !== FINISHES[key]),
  );
  const ofFaces = materials.some(({ faces }) => faces) ? ["smooth worlds' textures for single faces"] : [];
  if (keeps) return [...lost.map((key) => `materials' ${key}`), ...ofFaces];
  return [
    ...(materials.some(hasModel) ? ['textures (each became its mean colour)'] : []),
    ...(lost.length > 0 ? ['materials other than their colours'] : []),
    ...(materials.some(({ name }) => name) ? ['material names'] : []),
  ];
}

/** Only the nodes that become meshes keep their names. */
function lostNames(nodes: readonly SceneNode[], names: readonly unknown[], { keepsNames }: Conventions): string[] {
  const kept = new Set(keepsNames ? names : []);
  return nodes.some(({ name }) => name && !kept.has(name)) ? ['object names'] : [];
}

/** Those that are shown, with the children of groups. */
const nodesIn = (nodes: readonly SceneNode[]): SceneNode[] =>
  nodes.flatMap((node) => (node.hidden ? [] : [node, ...(node.type === 'group' ? nodesIn(node.children) : [])]));

/** A file beside the main one is named after it. If that would replace an input, it keeps the main one's extension too. */
export function neighbourName(
  { name, isInput }: WriteRequest,
  extension: string,
  spell = (text: string) => text,
): string {
  const usual = spell(name.replace(/\.[^.]*$/, '')) + extension;
  return isInput?.(usual) ? spell(name) + extension : usual;
}

export const pngOf = ({ width, height, data }: Pixels): Promise<Uint8Array> =>
  encodePng({ width, height, channels: 4, data: new Uint8ClampedArray(data.buffer, data.byteOffset, data.length) });
