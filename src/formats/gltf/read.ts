import { type Accessor, type Material as GltfMaterial, type Node, Primitive } from '@gltf-transform/core';
import type { InstancedMesh } from '@gltf-transform/extensions';
import { IsolithError } from '../../base/errors.ts';
import { compose, IDENTITY, mirrors, parentFromNode, type Transform } from '../../math/transform.ts';
import { checkTriangleCount, type Model, type ModelPart } from '../../mesh/model/model.ts';
import { transformedCoordinate } from '../../mesh/transform-mesh.ts';
import type { ReadRequest } from '../format.ts';
import { type ModelReader, upright } from '../mesh-reader.ts';
import { openDocument } from './open.ts';
import { type Look, lookOf, type Pictures } from './read-material.ts';

const { TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN } = Primitive.Mode;

export const readModel: ModelReader = async (request) => {
  try {
    return upright(await readScene(request), request.options.up ?? 'y');
  } catch (cause) {
    if (cause instanceof IsolithError) throw cause;
    // Damage that the checks do not name trips the library, in words that would mean nothing to a user.
    const isTrip = cause instanceof TypeError || cause instanceof RangeError;
    const reason = isTrip
      ? 'a value is missing or of the wrong kind. The glTF validator will say which.'
      : (cause as Error).message;
    throw new IsolithError(`The glTF file is damaged: ${reason}`, { cause });
  }
};

async function readScene(request: ReadRequest): Promise<Model> {
  const root = (await openDocument(request)).getRoot();
  const scene = root.getDefaultScene() ?? root.listScenes().at(0);
  const nodes: Node[] = scene ? [] : root.listNodes();
  scene?.traverse((node) => nodes.push(node));
  const placed = nodes.flatMap(
    (node) =>
      node
        .getMesh()
        ?.listPrimitives()
        .map((primitive) => ({ node, primitive })) ?? [],
  );
  const solid = placed.filter(({ primitive }) => triangleCountOf(primitive) > 0);
  checkTriangleCount(solid.reduce((sum, { node, primitive }) => sum + triangleCountOf(primitive) * copiesOf(node), 0));
  if (solid.length < placed.length) request.warn('Left out points and lines.');
  if (root.listAnimations().length > 0) request.warn('Left out the animation.');

  const looks = new Map<GltfMaterial | null, Look>([[null, { material: {} }]]);
  const pictures: Pictures = new Map();
  const model: ModelPart[] = [];
  for (const { node, primitive } of solid) {
    const source = primitive.getMaterial();
    const look = looks.get(source) ?? (await lookOf(source as GltfMaterial, request, pictures));
    looks.set(source, look);
    const positions = posedPositions(node, primitive);
    for (const worldFromMesh of placementsOf(node)) model.push(partOf(primitive, positions, worldFromMesh, look));
  }
  return model;
}

function triangleCountOf(primitive: Primitive): number {
  const positions = primitive.getAttribute('POSITION');
  const corners = positions ? (primitive.getIndices() ?? positions).getCount() : 0;
  if (primitive.getMode() === TRIANGLES) return Math.floor(corners / 3);
  return [TRIANGLE_STRIP, TRIANGLE_FAN].includes(primitive.getMode()) ? corners - 2 : 0;
}

const instancesOf = (node: Node): InstancedMesh | null => node.getExtension<InstancedMesh>('EXT_mesh_gpu_instancing');
const copiesOf = (node: Node): number => instancesOf(node)?.listAttributes().at(0)?.getCount() ?? 1;

function placementsOf(node: Node): Transform[] {
  // The joints alone place a skinned mesh.
  const worldFromNode = node.getSkin() ? IDENTITY : Float64Array.from(node.getWorldMatrix());
  const instances = instancesOf(node);
  return Array.from({ length: copiesOf(node) }, (_, copy) => {
    const position = instances?.getAttribute('TRANSLATION')?.getElement(copy, [0, 0, 0] as [number, number, number]);
    const scale = instances?.getAttribute('SCALE')?.getElement(copy, [1, 1, 1] as [number, number, number]);
    const [x, y, z, w] = instances?.getAttribute('ROTATION')?.getElement(copy, [0, 0, 0, 1]) ?? [0, 0, 0, 1];
    return compose(worldFromNode, parentFromNode({ position, scale, quaternion: [x, y, z, w] }));
  });
}

/** The first `width` components of every element, with normalised integers scaled. */
function valuesOf(accessor: Accessor, width: number): Float64Array {
  const values = new Float64Array(width * accessor.getCount());
  const element: number[] = [];
  for (let index = 0; index < accessor.getCount(); index++) {
    accessor.getElement(index, element);
    for (let component = 0; component < width; component++) values[width * index + component] = element[component];
  }
  return values;
}

/** The vertices with the default morph weights and the joints' rest pose applied. */
function posedPositions(node: Node, primitive: Primitive): Float64Array {
  const positions = valuesOf(primitive.getAttribute('POSITION') as Accessor, 3);
  const morphWeights = node.getWeights().length > 0 ? node.getWeights() : (node.getMesh()?.getWeights() ?? []);
  primitive.listTargets().forEach((target, index) => {
    const shifts = target.getAttribute('POSITION');
    if (!shifts || !morphWeights[index]) return;
    for (const [at, shift] of valuesOf(shifts, 3).entries()) positions[at] += morphWeights[index] * shift;
  });

  const skin = node.getSkin();
  const [joints, weights] = ['JOINTS_0', 'WEIGHTS_0'].map((name) => primitive.getAttribute(name));
  if (!skin || !joints || !weights) return positions;
  const worldFromBind = skin.listJoints().map((joint, index) => {
    const jointFromBind = skin.getInverseBindMatrices()?.getElement(index, [] as number[]) ?? IDENTITY;
    return compose(Float64Array.from(joint.getWorldMatrix()), Float64Array.from(jointFromBind));
  });
  const [jointOf, weightOf] = [valuesOf(joints, 4), valuesOf(weights, 4)];
  return positions.map((_, at) => {
    const [vertex, axis] = [Math.floor(at / 3), at % 3];
    let sum = 0;
    for (let slot = 4 * vertex; slot < 4 * vertex + 4; slot++) {
      if (weightOf[slot])
        sum += weightOf[slot] * transformedCoordinate(worldFromBind[jointOf[slot]], positions, 3 * vertex, axis);
    }
    return sum;
  });
}

/** The vertex at each corner of each triangle. */
function cornersOf(primitive: Primitive, vertexCount: number, mirrored: boolean): Uint32Array {
  const indices = primitive.getIndices()?.getArray();
  const mode = primitive.getMode();
  return new Uint32Array(3 * triangleCountOf(primitive)).map((_, at) => {
    const triangle = Math.floor(at / 3);
    const reversed = mirrored !== (mode === TRIANGLE_STRIP && triangle % 2 === 1);
    const corner = reversed ? 2 - (at % 3) : at % 3;
    let index = mode === TRIANGLES ? 3 * triangle + corner : triangle + corner;
    if (mode === TRIANGLE_FAN && corner === 0) index = 0;
    const vertex = indices ? indices[index] : index;
    if (vertex >= vertexCount) throw new IsolithError(`A triangle uses vertex ${vertex} of only ${vertexCount}.`);
    return vertex;
  });
}

function partOf(primitive: Primitive, vertices: Float64Array, worldFromMesh: Transform, look: Look): ModelPart {
  const corners = cornersOf(primitive, vertices.length / 3, mirrors(worldFromMesh));
  const perCorner = (width: number, value: (at: number, component: number) => number): Float32Array =>
    new Float32Array(width * corners.length).map((_, at) => value(width * corners[Math.floor(at / width)], at % width));
  const attribute = (name: string, width: number): Float64Array | undefined => {
    const accessor = primitive.getAttribute(name);
    return accessor ? valuesOf(accessor, width) : undefined;
  };
  const colors = attribute('COLOR_0', 3);
  const uvs = attribute(`TEXCOORD_${look.uvSet ?? 0}`, 2);
  const [scaleU, scaleV] = look.uvTransform?.getScale() ?? [1, 1];
  const offset = look.uvTransform?.getOffset() ?? [0, 0];
  const angle = look.uvTransform?.getRotation() ?? 0;
  const fromU = [scaleU * Math.cos(angle), -scaleU * Math.sin(angle)];
  const fromV = [scaleV * Math.sin(angle), scaleV * Math.cos(angle)];
  return {
    positions: perCorner(3, (at, axis) => transformedCoordinate(worldFromMesh, vertices, at, axis)),
    material: colors && !look.material.color ? { color: '#fff' } : look.material,
    colors: colors && perCorner(3, (at, channel) => colors[at + channel]),
    uvs: uvs && perCorner(2, (at, axis) => fromU[axis] * uvs[at] + fromV[axis] * uvs[at + 1] + offset[axis]),
    texture: look.texture,
    alphaCutoff: look.alphaCutoff,
  };
}
