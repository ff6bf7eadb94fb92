import { type Accessor, Document, Format, type Material as GltfMaterial } from '@gltf-transform/core';
import { KHRMaterialsEmissiveStrength, KHRMaterialsIOR, KHRMaterialsTransmission } from '@gltf-transform/extensions';
import { MATERIAL_DEFAULTS, type Material } from '../../material/material.ts';
import { linearOf } from '../../math/color.ts';
import { scale } from '../../math/vector.ts';
import { type Mesh, trianglesByMaterial } from '../../mesh/mesh.ts';
import { channelOf, hexFromPacked } from '../../mesh/packed-color.ts';
import { shade } from '../../mesh/shade.ts';
import type { Writer } from '../format.ts';
import { meshesToWrite } from '../mesh-writer.ts';
import { createIo } from './open.ts';

/** The largest 16-bit index is reserved. */
const SHORT_INDICES = 0xffff;

export const write: Writer = async (request) => {
  const { meshes, ...summary } = await meshesToWrite(request, {
    colors: 'triangles',
    up: 'y',
    unit: 'm',
    keepsFinishes: true,
  });
  const document = documentOf(meshes);
  if (!/\.gltf$/i.test(request.name)) return { bytes: await createIo().writeBinary(document), ...summary };
  const bufferName = request.name.replace(/gltf$/i, 'bin');
  document.getRoot().listBuffers()[0].setURI(encodeURIComponent(bufferName));
  const { json, resources } = await createIo().writeJSON(document, { format: Format.GLTF });
  const neighbours = { [bufferName]: Object.values(resources)[0] };
  return { bytes: new TextEncoder().encode(JSON.stringify(json)), neighbours, ...summary };
};

function documentOf(meshes: readonly Mesh[]): Document {
  const document = new Document();
  const buffer = document.createBuffer();
  const scene = document.createScene();
  document.getRoot().setDefaultScene(scene).getAsset().generator = 'Isolith';
  const accessor = (type: 'VEC3' | 'SCALAR', array: Parameters<Accessor['setArray']>[0]): Accessor =>
    document.createAccessor('', buffer).setType(type).setArray(array);
  const materials = new Map<Material, GltfMaterial>();

  for (const mesh of meshes) {
    const written = document.createMesh(mesh.name);
    const scratch = new Uint32Array(mesh.positions.length / 3);
    trianglesByMaterial(mesh).forEach((triangles, index) => {
      if (triangles.length === 0) return;
      const { positions, normals, colors, indices } = shade(mesh, triangles, scratch);
      const source = mesh.materials[index];
      const material =
        materials.get(source) ?? materialOf(document, source, mesh.colors && meanColor(mesh.colors, triangles));
      materials.set(source, material);
      const primitive = document
        .createPrimitive()
        .setMaterial(material)
        .setIndices(accessor('SCALAR', positions.length / 3 < SHORT_INDICES ? new Uint16Array(indices) : indices))
        .setAttribute('POSITION', accessor('VEC3', positions))
        .setAttribute('NORMAL', accessor('VEC3', normals));
      written.addPrimitive(colors ? primitive.setAttribute('COLOR_0', accessor('VEC3', colors)) : primitive);
    });
    scene.addChild(document.createNode(mesh.name).setMesh(written));
  }
  return document;
}

function meanColor(colors: Uint32Array, triangles: Uint32Array): string {
  const meanOf = (channel: number): number =>
    Math.round(triangles.reduce((sum, triangle) => sum + channelOf(colors[triangle], channel), 0) / triangles.length);
  return hexFromPacked((meanOf(0) << 16) | (meanOf(1) << 8) | meanOf(2));
}

/** Vertex colours do not tint emission, so a material that they colour is given the colour to glow in. */
function materialOf(document: Document, source: Material & { name?: string }, glow?: string): GltfMaterial {
  const { color, roughness, metalness, transmission, ior, emission } = { ...MATERIAL_DEFAULTS, ...source };
  const material = document
    .createMaterial(source.name)
    .setBaseColorFactor([...linearOf(color), 1])
    .setRoughnessFactor(roughness)
    .setMetallicFactor(metalness)
    .setEmissiveFactor([...scale(linearOf(glow ?? color), Math.min(emission, 1))]);
  if (emission > 1) {
    const strength = document.createExtension(KHRMaterialsEmissiveStrength).createEmissiveStrength();
    material.setExtension(strength.extensionName, strength.setEmissiveStrength(emission));
  }
  if (transmission > 0) {
    const clear = document.createExtension(KHRMaterialsTransmission).createTransmission();
    const bending = document.createExtension(KHRMaterialsIOR).createIOR();
    material.setExtension(clear.extensionName, clear.setTransmissionFactor(transmission));
    material.setExtension(bending.extensionName, bending.setIOR(ior));
  }
  return material;
}
