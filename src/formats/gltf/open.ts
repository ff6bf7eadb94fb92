// From bytes to glTF-Transform's document. The library trusts its input, so sizes are checked before it allocates.
import { type Document, GLB_BUFFER, type GLTF, Logger, WebIO } from '@gltf-transform/core';
import {
  EXTMeshGPUInstancing,
  EXTMeshoptCompression,
  EXTTextureAVIF,
  EXTTextureWebP,
  KHRMaterialsEmissiveStrength,
  KHRMaterialsIOR,
  KHRMaterialsPBRSpecularGlossiness,
  KHRMaterialsTransmission,
  KHRMeshQuantization,
  KHRTextureBasisu,
  KHRTextureTransform,
} from '@gltf-transform/extensions';
import { IsolithError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { hasSignature, type ReadRequest } from '../format.ts';
import { readNeighbour, warnOnFailure } from '../mesh-reader.ts';

const EXTENSIONS = [
  EXTMeshGPUInstancing,
  EXTMeshoptCompression,
  EXTTextureAVIF,
  EXTTextureWebP,
  KHRMaterialsEmissiveStrength,
  KHRMaterialsIOR,
  KHRMaterialsPBRSpecularGlossiness,
  KHRMaterialsTransmission,
  KHRMeshQuantization,
  KHRTextureBasisu,
  KHRTextureTransform,
];
/** Extensions that change only the look, so that a file is of use without them. */
const COSMETIC = /^KHR_(materials|lights)_/;
const HEADER_BYTES = 12;
/** Neither meshopt's compression nor sparse accessors make real files expand by more than this. */
const MOST_EXPANSION = 256;
const COMPONENTS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT2: 4, MAT3: 9, MAT4: 16 };
const COMPONENT_BYTES: Record<number, number> = { 5120: 1, 5121: 1, 5122: 2, 5123: 2, 5125: 4, 5126: 4 };

type Resources = Record<string, Uint8Array<ArrayBuffer>>;

export const createIo = (): WebIO =>
  new WebIO().setLogger(new Logger(Logger.Verbosity.SILENT)).setStrictResources(false).registerExtensions(EXTENSIONS);

export async function openDocument(request: ReadRequest): Promise<Document> {
  const [text, binary] = hasSignature(request.bytes, 'glTF') ? chunksOf(request.bytes) : [request.bytes];
  const json: GLTF.IGLTF = JSON.parse(new TextDecoder().decode(text));
  const version = json.asset?.version;
  if (!version?.startsWith('2.')) throw new IsolithError(`Only glTF 2 can be read, and this is version ${version}.`);
  json.asset.version = '2.0';
  json.extensionsRequired = json.extensionsRequired?.filter((name) => !COSMETIC.test(name));
  const unknown = json.extensionsRequired?.find((name) => !EXTENSIONS.some((known) => known.EXTENSION_NAME === name));
  if (unknown) throw new IsolithError(`The file needs the extension ${unknown}. Export it again without that.`);

  const resources: Resources = Object.create(null);
  if (binary) resources[GLB_BUFFER] = new Uint8Array(binary);
  const read = async (uri: string): Promise<void> => {
    resources[uri] ??= new Uint8Array(await readNeighbour(request, pathOf(uri)));
  };
  for (const { uri } of json.buffers ?? []) if (uri && !uri.startsWith('data:')) await read(uri);
  for (const { uri } of json.images ?? []) {
    if (uri && !uri.startsWith('data:')) await warnOnFailure(request, 'a texture', () => read(uri));
  }
  checkSizes(json, resources, text.length);
  checkLinks(json);

  const io = createIo();
  if (json.extensionsUsed?.includes(EXTMeshoptCompression.EXTENSION_NAME)) {
    const { MeshoptDecoder } = await import('meshoptimizer/decoder');
    await MeshoptDecoder.ready;
    io.registerDependencies({ 'meshopt.decoder': MeshoptDecoder });
  }
  return io.readJSON({ json, resources });
}

/** URIs are meant to be percent-encoded, but a bare % is common too. */
const pathOf = (uri: string): string => uri.replace(/(%[\da-f]{2})+/gi, decodeURIComponent);

function chunksOf(bytes: Uint8Array): Uint8Array[] {
  const cutShort = new IsolithError('The GLB file is cut short.');
  if (bytes.length < HEADER_BYTES + 8) throw cutShort;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (view.getUint32(4, true) !== 2) throw new IsolithError('Only version 2 of GLB can be read.');
  const end = view.getUint32(8, true);
  if (end > bytes.length) throw cutShort;
  const chunks: Uint8Array[] = [];
  for (let at = HEADER_BYTES + 8; at <= end && chunks.length < 2; at += view.getUint32(at - 8, true) + 8) {
    if (at + view.getUint32(at - 8, true) > end) throw cutShort;
    chunks.push(bytes.subarray(at, at + view.getUint32(at - 8, true)));
  }
  return chunks;
}

function checkSizes(json: GLTF.IGLTF, resources: Resources, textBytes: number): void {
  const storedBytes = Object.values(resources).reduce((sum, { length }) => sum + length, textBytes);
  let budget = Math.min(MOST_EXPANSION * storedBytes, LIMITS.expandedBytes);
  const spend = (bytes: number): void => {
    budget -= bytes;
    if (!(bytes >= 0 && budget >= 0)) throw new IsolithError('The file declares more data than it can hold.');
  };
  const views = json.bufferViews ?? [];
  for (const [index, { buffer, byteOffset = 0, byteLength, extensions }] of views.entries()) {
    const packed = extensions?.[EXTMeshoptCompression.EXTENSION_NAME] as Record<string, number> | undefined;
    if (packed) {
      spend(packed.count * packed.byteStride);
      continue;
    }
    const uri = json.buffers?.[buffer].uri ?? GLB_BUFFER;
    const held = uri.startsWith('data:') ? (uri.length - uri.indexOf(',')) * 0.75 : (resources[uri]?.length ?? 0);
    if (!(byteOffset >= 0 && byteOffset + byteLength <= held)) {
      throw new IsolithError(`Buffer ${buffer} is cut short: buffer view ${index} runs past its end.`);
    }
  }
  json.accessors?.forEach(({ bufferView, byteOffset = 0, count, type, componentType, sparse }, index) => {
    const elementBytes = COMPONENTS[type] * COMPONENT_BYTES[componentType];
    spend(count * elementBytes);
    spend((sparse?.count ?? 0) * elementBytes);
    if (bufferView === undefined) return;
    const { byteLength, byteStride = elementBytes } = views[bufferView];
    if (!(byteOffset >= 0 && byteOffset + (count - 1) * byteStride + elementBytes <= byteLength)) {
      throw new IsolithError(`Accessor ${index} runs past the end of its buffer view.`);
    }
  });
}

/** The library takes an index that leads nowhere for an absent key, which would give the wrong triangles. */
function checkLinks(json: GLTF.IGLTF): void {
  const check = (kind: string, list: readonly object[] | undefined, index: number | undefined): void => {
    if (index !== undefined && !list?.[index])
      throw new IsolithError(`The file uses ${kind} ${index}, which does not exist.`);
  };
  for (const { mesh } of json.nodes ?? []) check('mesh', json.meshes, mesh);
  for (const { indices, attributes } of json.meshes?.flatMap(({ primitives }) => primitives) ?? []) {
    for (const index of [indices, ...Object.values(attributes)]) check('accessor', json.accessors, index);
  }
  // A node that is its own ancestor would send the library round in circles.
  const parents = new Map(
    json.nodes?.flatMap((node, parent) => node.children?.map((child) => [Number(child), parent] as const) ?? []),
  );
  for (const node of parents.keys()) {
    let depth = 0;
    for (let at = parents.get(node); at !== undefined; at = parents.get(at)) {
      if (++depth > LIMITS.meshNesting)
        throw new IsolithError(`Nodes form a loop, or nest over ${LIMITS.meshNesting} deep.`);
    }
  }
}
