import { shapesOf } from '../../accel/smooth-shapes.ts';
import { IsolithError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import type { Device } from '../../device/device.ts';
import type { SceneDocument } from '../../document/model/document.ts';
import { findSurfaces } from '../../geometry/sdf/device/host-tapes.ts';
import type { FieldSource } from '../../geometry/sdf/node.ts';
import { hasModel } from '../../geometry/voxel/model/block-models.ts';
import { CHUNK_SIZE, type VoxelWorld } from '../../geometry/voxel/world.ts';
import { isEmpty, sizeOf } from '../../math/bounds.ts';
import { compose, parentFromNode } from '../../math/transform.ts';
import { perAxis, type Vec3 } from '../../math/vector.ts';
import { withFlatColors } from '../flat-colors.ts';
import { boundsToExport, type MeshOptions, meshShapes } from '../isosurface/mesh-shapes.ts';
import { checkMeshSize, type Mesh, numberLabels } from '../mesh.ts';
import { transformMesh } from '../transform-mesh.ts';
import { greedyMesh, isPlainCube } from '../voxels/greedy.ts';
import { printableMesh } from '../voxels/printable.ts';
import { type Cells, hasCells, placedRegionsOf, regionOfWorld, type VoxelRegion } from '../voxels/regions.ts';
import { type MeshedPart, meshParts } from './mesh-parts.ts';
import { type Animated, PartNodes } from './part-nodes.ts';

export interface SceneMeshOptions extends MeshOptions {
  /** Makes voxels a closed manifold, as shapes always are, in place of the fewest rectangles. */
  readonly printable?: boolean;
  /** Gives each named part of the shapes a mesh of its own. */
  readonly byPart?: boolean;
  /** Keeps the parts of voxel files as nodes, with the frames of these. */
  readonly nodes?: Animated;
  /** Called only if there are shapes. */
  device(): Promise<Device>;
}

/** One mesh for all the shapes and one for each voxel object, and what they could not hold. */
export async function sceneMeshes(
  document: SceneDocument,
  options: SceneMeshOptions,
): Promise<{ meshes: MeshedPart[]; nodes?: PartNodes; dropped: string[]; hasShapes: boolean }> {
  if (shapesOf(document).cutaways?.length) await findSurfaces(shapesOf(document), options.signal);
  const regions = placedRegionsOf(document, options.bounds);
  const hasShapes = !isEmpty(boundsToExport(shapesOf(document), options.bounds));
  const mesher = options.byPart ? meshParts : meshWhole;
  const meshes = hasShapes ? await mesher(await options.device(), shapesOf(document), options) : [];
  const known = new Map<Cells, Map<string, Omit<Mesh, 'name'>>>();
  let triangles = 0;
  function count({ materialOf }: Omit<Mesh, 'name'>): void {
    triangles += materialOf.length;
    checkMeshSize(triangles);
  }
  const nodes = options.nodes && new PartNodes(options.nodes, modelMesher(options), options.signal);
  for (const region of regions) {
    options.signal?.throwIfAborted();
    const instances = await nodes?.add(region);
    for (const instance of instances ?? []) {
      count(instance.mesh);
      meshes.push({ ...instance, isClosed: false, isNamed: true, isInstance: true });
    }
    if (instances || !hasCells(region)) continue;
    const origin = originOf(region);
    const byBounds = known.get(region.world) ?? new Map<string, Omit<Mesh, 'name'>>();
    const key = JSON.stringify(region.bounds);
    const mesh = byBounds.get(key) ?? (await meshVoxels(region, origin, options));
    known.set(region.world, byBounds.set(key, mesh));
    count(mesh);
    const worldFromMesh = compose(region.worldFromObject, parentFromNode({ position: origin }));
    const named = { ...mesh, name: region.name ?? 'voxels' };
    const [isClosed, isNamed] = [options.printable ?? false, Boolean(region.name)];
    if (mesh.indices.length > 0) meshes.push({ mesh: named, worldFromMesh, isClosed, isNamed });
  }
  const worlds = new Set(regions.filter(hasCells).map(({ world }) => world));
  const materials = [...worlds].flatMap((world) => [...world.materials.values()]);
  const dropped: string[] = [];
  if (!options.printable && materials.some(hasModel) && materials.some(({ name }) => name))
    dropped.push('material names');
  if (materials.some(({ invisible }) => invisible)) dropped.push('invisible voxels');
  return { meshes, nodes, dropped, hasShapes };
}

/** Meshes models in their own cells' coordinates, up to the limit for all of them. */
function modelMesher(options: SceneMeshOptions): (cells: VoxelWorld) => Promise<Omit<Mesh, 'name'>> {
  let triangles = 0;
  return async (cells) => {
    const region = regionOfWorld(cells);
    const mesh = await meshVoxels(region, originOf(region), { ...options, progress: undefined });
    triangles += mesh.materialOf.length;
    checkMeshSize(triangles);
    return transformMesh(mesh, parentFromNode({ position: originOf(region) }));
  };
}

/** The corner of its lowest chunk. */
const originOf = ({ bounds }: VoxelRegion): Vec3 =>
  perAxis((axis) => CHUNK_SIZE * Math.floor(bounds.min[axis] / CHUNK_SIZE));

async function meshWhole(device: Device, shapes: FieldSource, options: MeshOptions): Promise<MeshedPart[]> {
  const placed = await meshShapes(device, shapes, options);
  return placed ? [{ ...placed, isNamed: false, shapes }] : [];
}

async function meshVoxels(region: VoxelRegion, origin: Vec3, options: SceneMeshOptions): Promise<Omit<Mesh, 'name'>> {
  const side = Math.max(...sizeOf(region.bounds));
  const limit = options.printable ? LIMITS.printedVoxelSide : LIMITS.meshedVoxelSide;
  if (side > limit) {
    const [span, most] = [side, limit].map((count) => count.toLocaleString('en'));
    throw new IsolithError(`The voxels span ${span} cells, past this format's limit of ${most}.`, {
      code: 'TOO_LARGE_TO_WRITE',
      advice: 'Give bounds.',
    });
  }
  if (!options.printable && [...region.world.materials.values()].some(hasModel)) {
    const mesh = await (await import('../voxels/textured.ts')).texturedMesh(region, origin, options);
    return options.textures ? mesh : withFlatColors({ ...mesh, uvs: undefined });
  }
  const { labels, ...triangles } = options.printable
    ? await printableMesh(region, origin, options.colors !== undefined, options)
    : await greedyMesh(region, origin, options);
  const { distinct, numbers } = numberLabels(labels);
  const materials = distinct.map((index) => region.world.material(index));
  const isOpen = !options.printable && !materials.every(isPlainCube);
  return withFlatColors({ ...triangles, materials, materialOf: new Uint16Array(numbers), isOpen });
}
