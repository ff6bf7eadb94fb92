// Reads what a 3MF package builds, in millimetres, with each object where its item and components put it.
import { attempt, IsolithError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { inTurns } from '../../base/time-slice.ts';
import {
  compose,
  mirrors,
  parentFromNode,
  type Transform,
  transformedCoordinate,
  transformPoint,
} from '../../math/transform.ts';
import { perAxis, type Vec3, ZERO } from '../../math/vector.ts';
import { GrowingArray } from '../../mesh/growing-array.ts';
import { checkTriangleCount } from '../../mesh/model/model.ts';
import { LINEAR_FROM_BYTE } from '../../mesh/packed-color.ts';
import type { Files } from '../common/format.ts';
import { type ModelReader, upright } from '../common/mesh-reader.ts';
import { zipFiles } from '../common/zip.ts';
import { type ModelFile, type ModelObject, parseModel, type Reference } from './parse.ts';
import { readVolumes, SLICER_FILES, type Volume } from './slicer-volumes.ts';
import { readXml } from './xml.ts';

const RELATIONSHIPS = '_rels/.rels';
/** Of triangles with no colour among others that have one. */
const GREY = LINEAR_FROM_BYTE[0xcc];

/** An object with its components found, and without what is not printed. */
interface Assembly {
  readonly object: ModelObject;
  /** Set for each triangle that is left out. */
  readonly skipped: Uint8Array;
  readonly children: readonly (readonly [Assembly, Transform])[];
  /** Its triangles and components, counting every instance. */
  readonly cost: number;
  readonly depth: number;
}

/** Names in a package are URIs, and their case does not count. */
async function findEntry(files: Files, uri: string): Promise<string | undefined> {
  const plain = (name: string): string => (attempt(() => decodeURIComponent(name)) ?? name).toLowerCase();
  let path = '';
  for (const step of uri.replace(/^\.?\//, '').split(/(?<=\/)/)) {
    const name = (await files.list(path.slice(0, -1) || '.'))?.find((other) => plain(other) === plain(step));
    if (!name) return undefined;
    path += name;
  }
  return path;
}

class Package {
  readonly models = new Map<string, ModelFile>();
  readonly volumes = new Map<number, Volume[]>();
  readonly #assemblies = new Map<ModelObject, Assembly>();

  constructor(
    private readonly files: Files,
    private readonly signal?: AbortSignal,
  ) {}

  async open(): Promise<ModelFile> {
    const [relationships, targets] = [await findEntry(this.files, RELATIONSHIPS), [] as string[]];
    const Relationship = ({ Type = '', Target = '' }) => Type.endsWith('/3dmodel') && targets.push(Target);
    if (relationships)
      await readXml(await this.files.read(relationships), relationships, { Relationship }, this.signal);
    for (const name of SLICER_FILES) {
      const path = await findEntry(this.files, name);
      for (const volume of path ? await readVolumes(await this.files.read(path), path, this.signal) : []) {
        this.volumes.set(volume.object, [...(this.volumes.get(volume.object) ?? []), volume]);
      }
    }
    return this.#model(targets[0] ?? '3D/3dmodel.model');
  }

  /** `owner` is the model part that makes the reference, and `root` the one that slicers' files speak of. */
  async assemble({ id, path }: Reference, owner: ModelFile, root: ModelFile, level = 0): Promise<Assembly> {
    const file = path ? await this.#model(path) : owner;
    const object = file.objects.get(id);
    if (!object) throw new IsolithError(`There is no object ${id}.`);
    const known = this.#assemblies.get(object);
    if (level + (known?.depth ?? 0) > LIMITS.meshNesting) {
      throw new IsolithError(`Components hold themselves, or are nested past the limit of ${LIMITS.meshNesting}.`);
    }
    if (known) return known;
    const volumes = (file === root && this.volumes.get(id)) || [];
    const skipped = new Uint8Array(object.indices.length / 3).fill(Number(object.isSupport));
    for (const { first = 0, last = -1 } of volumes) skipped.fill(1, first, last + 1);
    const children: [Assembly, Transform][] = [];
    for (const reference of object.isSupport ? [] : object.components) {
      if (volumes.some(({ component }) => component === reference.id)) continue;
      children.push([await this.assemble(reference, file, root, level + 1), reference.transform]);
    }
    const cost = children.reduce((sum, [child]) => sum + 1 + child.cost, skipped.length);
    const depth = children.reduce((most, [child]) => Math.max(most, 1 + child.depth), 0);
    this.#assemblies.set(object, { object, skipped, children, cost, depth });
    return { object, skipped, children, cost, depth };
  }

  async #model(uri: string): Promise<ModelFile> {
    const path = await findEntry(this.files, uri);
    if (!path) throw new IsolithError(`The 3MF package has no ${uri}.`);
    const model = this.models.get(path) ?? (await parseModel(await this.files.read(path), path, this.signal));
    this.models.set(path, model);
    return model;
  }
}

function* instancesOf(roots: Assembly['children']): Generator<readonly [Assembly, Transform]> {
  const waiting = roots.toReversed();
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    yield next;
    for (const [child, transform] of next[0].children) waiting.push([child, compose(next[1], transform)]);
  }
}

export const readModel: ModelReader = async ({ bytes, options, signal, warn }) => {
  const opened = new Package(zipFiles(bytes), signal);
  const root = await opened.open();
  const [roots, inMillimetres] = [[] as [Assembly, Transform][], parentFromNode({ scale: root.millimetres })];
  for (const item of root.items)
    roots.push([await opened.assemble(item, root, root), compose(inMillimetres, item.transform)]);
  if (roots.length === 0) throw new IsolithError('The 3MF file builds nothing. A sliced one may hold only G-code.');
  checkTriangleCount(roots.reduce((sum, [{ cost }]) => sum + cost, 0));
  const models = [...opened.models.values()];
  if (models.some(({ hasTextures }) => hasTextures)) warn('Left out its textures.');
  if ([...opened.volumes.values()].flat().some(({ isNegative }) => isNegative)) {
    warn("Left out a slicer's negative volumes, so they cut nothing.");
  }
  const hasColors = models.some(({ objects }) => [...objects.values()].some(({ colors }) => colors.length > 0));
  const [positions, colors] = [new GrowingArray(Float32Array), new GrowingArray(Float32Array)];
  let origin: Vec3 | undefined;
  function place([{ object, skipped }, transform]: readonly [Assembly, Transform]): void {
    const [vertices, indices, own] = [object.vertices.values, object.indices.values, object.colors.view()];
    const order = mirrors(transform) ? [2, 1, 0] : [0, 1, 2];
    skipped.forEach((isSkipped, triangle) => {
      for (const step of isSkipped ? [] : order) {
        const corner = 3 * triangle + step;
        origin ??= transformPoint(
          transform,
          perAxis((axis) => vertices[3 * indices[corner] + axis]),
        );
        for (let axis = 0; axis < 3; axis++) {
          positions.push(transformedCoordinate(transform, vertices, 3 * indices[corner], axis) - origin[axis]);
          if (hasColors) colors.push(own[3 * corner + axis] >= 0 ? own[3 * corner + axis] : GREY);
        }
      }
    });
  }
  await inTurns(instancesOf(roots), place, signal);
  const look = hasColors ? { colors: colors.view(), material: { color: '#fff' } } : { material: {} };
  return upright({ model: [{ positions: positions.view(), ...look }], origin: origin ?? ZERO }, options.up ?? 'z');
};
